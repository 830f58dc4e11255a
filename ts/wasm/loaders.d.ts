// The build points each of these at a file of `pkg-template/`, once for each kind of runtime.
declare module '#loader/*' {
  /** Gives a binary as a compiled module. */
  export default function load(): WebAssembly.Module
}
