import { build } from 'esbuild'
import { inProject } from '../lib/paths.mjs'

/** What the files named `assets.d.ts` declare, and the file that each is made from. */
const ASSETS = {
  SCRIPT: 'ts/extract/page/app/main.ts',
  STYLE: 'ts/extract/page/style.css',
  THEME: 'ts/extract/page/theme.css',
  REPORT_SCRIPT: 'ts/cli/eval/report/app.ts',
  REPORT_STYLE: 'ts/cli/eval/report/style.css',
}

async function declaration([name, file]) {
  const { outputFiles } = await build({
    entryPoints: [inProject(file)],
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
 * Supplies the scripts and styles of our pages as strings. A function's own source would not do,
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
