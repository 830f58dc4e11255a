import { build } from 'esbuild'
import { inProject } from '../lib/paths.mjs'

/** What `ts/extract/page/assets.d.ts` declares, and the file that each is made from. */
const ASSETS = { SCRIPT: 'app/main.ts', STYLE: 'style.css', THEME: 'theme.css' }

async function declaration([name, file]) {
  const { outputFiles } = await build({
    entryPoints: [inProject('ts/extract/page', file)],
    bundle: true,
    minify: true,
    target: 'es2022',
    legalComments: 'none',
    logLevel: 'error',
    write: false,
  })
  return `export const ${name} = ${JSON.stringify(outputFiles[0].text)}`
}

let declarations

/**
 * Supplies the evidence page's script and styles as strings. A function's own source would not do,
 * since a user's bundler may rewrite it so that it no longer runs alone.
 */
export function pageAssets() {
  const setup = ({ onResolve, onLoad }) => {
    onResolve({ filter: /(^\.|\/page)\/assets\.js$/ }, () => ({
      path: 'assets',
      namespace: 'page',
    }))
    onLoad({ filter: /^assets$/, namespace: 'page' }, async () => {
      declarations ??= Promise.all(Object.entries(ASSETS).map(declaration))
      return { contents: (await declarations).join('\n') }
    })
  }
  return { name: 'page-assets', setup }
}
