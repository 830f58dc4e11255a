import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { run } from '../lib/commands.mjs'
import { inProject } from '../lib/paths.mjs'
import { WASM_TARGET } from '../setup/rust.mjs'

const HEADER = `# Third-party notices

trueshape's scripts and WebAssembly binaries contain the software below, and parts of the Rust
standard library (MIT OR Apache-2.0, copyright The Rust Project Contributors).
`

/** A package's name, licence and licence texts. Where it offers MIT as a choice, we take that. */
function notice(folder, { name, version, license, authors = [], repository }) {
  const files = readdirSync(folder)
    .filter((file) => /^(licen[cs]e|copying|notice)/i.test(file))
    .filter((file) => statSync(join(folder, file)).isFile())
  const mit = /\bAND\b/.test(license) ? [] : files.filter((file) => /mit/i.test(file))
  const texts = (mit.length > 0 ? mit : files).map((file) =>
    readFileSync(join(folder, file), 'utf8'),
  )
  const holders = authors.join(', ') || `the authors of ${name}`
  const text =
    texts.join('\n').trim() ||
    `Copyright ${holders}. The licence is at ${repository?.url ?? repository}.`
  return { title: `${name} ${version} (${license})`, text }
}

/** The notices of the crates that a cargo feature links into a binary. */
export async function crateNotices(feature) {
  const features = ['--no-default-features', '--features', feature]
  const cargo = (...args) => run('cargo', [...args, ...features], { quiet: true })
  const edges = ['--edges', 'normal,no-proc-macro', '--prefix', 'none']
  const linked = (await cargo('tree', '--target', WASM_TARGET, ...edges)).split('\n')
  const metadata = await cargo('metadata', '--format-version=1', '--filter-platform', WASM_TARGET)
  return JSON.parse(metadata)
    .packages.filter(
      ({ source, name, version }) => source && linked.includes(`${name} v${version}`),
    )
    .map((crate) => notice(dirname(crate.manifest_path), crate))
}

/** Writes the notices of the crates, and of the npm libraries among the bundler's input files. */
export function writeNotices(crates, bundledFiles) {
  const libraries = bundledFiles
    .flatMap((file) => file.match(/^.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? [])
    .map((path) =>
      notice(inProject(path), JSON.parse(readFileSync(inProject(path, 'package.json')))),
    )
  const titlesByText = new Map()
  for (const { title, text } of [...libraries, ...crates]) {
    titlesByText.set(text, (titlesByText.get(text) ?? new Set()).add(title))
  }
  const sections = [...titlesByText].map(
    ([text, titles]) => `\n## ${[...titles].join(', ')}\n\n\`\`\`\`text\n${text}\n\`\`\`\`\n`,
  )
  writeFileSync(inProject('dist/THIRD-PARTY-NOTICES.md'), HEADER + sections.join(''))
}
