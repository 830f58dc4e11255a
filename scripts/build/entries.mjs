/** The package's entries, as in the export map. `wasm` says that one may load a binary. */
export const ENTRIES = [
  { name: 'index', source: 'ts/index.ts', wasm: true },
  { name: 'providers', source: 'ts/providers/index.ts' },
  { name: 'json-schema', source: 'ts/json-schema/index.ts', wasm: true },
  { name: 'testing', source: 'ts/testing.ts' },
  { name: 'sessions', source: 'ts/sessions/index.ts' },
  { name: 'react', source: 'ts/react.ts' },
  { name: 'ai-sdk', source: 'ts/ai-sdk/index.ts', wasm: true },
  { name: 'extract', source: 'ts/extract/index.ts', wasm: true },
  { name: 'evaluate', source: 'ts/evaluate/index.ts', wasm: true },
  { name: 'pdf', source: 'ts/pdf/index.ts' },
]
