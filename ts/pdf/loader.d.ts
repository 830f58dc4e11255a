// The build points this at a runtime's file of `pkg-template/pdf`.
declare module '#loader/pdf' {
  /** Gives the PDF library's binary. */
  export default function load(): Promise<WebAssembly.Module>
}

// The build puts the PDF library's script in a function, whose parameters hide these globals from it.
declare module '#pdf-script' {
  export default function runScript(
    console: Pick<Console, 'warn' | 'error'>,
    queueMicrotask: (task: () => void) => void,
    finalizationRegistry: undefined,
  ): typeof import('@llamaindex/liteparse-wasm')
}
