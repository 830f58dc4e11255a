// Node pays about a millisecond for each file that it imports, and a server downloads nothing. So its
// build has few chunks. esbuild puts modules in one chunk when the same entries reach them, and has no
// setting for chunks, so each entry is made to reach all the modules of the chunks that it uses.
import { readFileSync } from 'node:fs'
import { inProject } from '../lib/paths.mjs'
import { ENTRIES } from './entries.mjs'

/** What nearly every program imports. */
const START = ['ts/index.ts', 'ts/providers/index.ts']

/** The modules that importing `source` loads at once. */
function reachedFrom(source, inputs) {
  const reached = new Set([source])
  for (const module of reached) {
    for (const { path, kind, external } of inputs[module].imports) {
      if (kind === 'import-statement' && !external) reached.add(path)
    }
  }
  return reached
}

/**
 * A plugin that leaves two shared chunks at the start: one that entries without the core use too, and
 * one with the rest. `metafile` is that of a build of the same entries.
 */
export function nodeChunks({ inputs }) {
  const imports = Object.values(inputs).flatMap(({ imports }) => imports)
  const lazy = imports.filter(({ kind, external }) => kind === 'dynamic-import' && !external)
  const sources = new Set([...ENTRIES.map(({ source }) => source), ...lazy.map(({ path }) => path)])
  const entries = [...sources].map((source) => ({ source, reached: reachedFrom(source, inputs) }))
  const hasCore = ({ reached }) => reached.has('ts/wasm/core.ts')
  const usersOf = (module) => entries.filter(({ reached }) => reached.has(module))
  const shared = [...new Set(START.flatMap((source) => [...reachedFrom(source, inputs)]))].filter(
    (module) => module.startsWith('ts/') && usersOf(module).length > 1,
  )
  const withoutCore = shared.filter((module) => !usersOf(module).every(hasCore))

  function setup({ onLoad, onResolve }) {
    onResolve({ filter: /^reach:/ }, ({ path }) => ({
      path: inProject(path.replace('reach:', '')),
    }))
    onLoad({ filter: /\.ts$/ }, ({ path }) => {
      const entry = entries.find(({ source }) => inProject(source) === path)
      if (!entry) return undefined
      const imports = (hasCore(entry) ? shared : withoutCore).map(
        (each) => `import 'reach:${each}'`,
      )
      return { contents: [readFileSync(path, 'utf8'), ...imports].join('\n'), loader: 'ts' }
    })
  }
  return { name: 'node-chunks', setup }
}
