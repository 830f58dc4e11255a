// The library fetches its binary from beside its script, where bundlers copy it.
export default async () => ({ library: await import('@llamaindex/liteparse-wasm') })
