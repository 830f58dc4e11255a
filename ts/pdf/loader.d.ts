// The build points this at a runtime's file of `pkg-template/pdf`.
declare module '#loader/pdf' {
  export default function load(): Promise<{
    library: typeof import('@llamaindex/liteparse-wasm')
    binary?: BufferSource | WebAssembly.Module
  }>
}
