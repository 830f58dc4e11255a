/** The memory of each wasm instance made in this process since the import, oldest first. */
export const memories = []

WebAssembly.Instance = class extends WebAssembly.Instance {
  constructor(...args) {
    super(...args)
    memories.push(this.exports.memory)
  }
}
