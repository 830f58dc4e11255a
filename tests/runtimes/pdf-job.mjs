import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { deflateSync } from 'node:zlib'
import { run } from '../../scripts/lib/commands.mjs'
import { inProject } from '../../scripts/lib/paths.mjs'
import { text, writePdf } from '../pdf/written.mjs'

export const PDF_JOB = 'tests/runtimes/projects/pdf'

export const PDF_RESULT = {
  crashing: 'pdf_damaged',
  wrongChecksum: 'pdf_damaged',
  noChecksum: { total: [[1, 300]], picture: 'image/png' },
  whole: { total: [[1, 300]], picture: 'image/png' },
}

const LIBRARY = '@llamaindex/liteparse-wasm'
const { peerDependencies } = JSON.parse(readFileSync(inProject('package.json'), 'utf8'))
export const PEER = `${LIBRARY}@${peerDependencies[LIBRARY]}`

/** Writes the files that the job reads into a project. */
function writePdfs(cwd) {
  const packed = deflateSync(text('Total', 40, 100) + text('61.70', 300, 100))
  const pdfOf = (...parts) =>
    writePdf([
      text('Receipt', 40, 100),
      { content: Buffer.concat(parts).toString('latin1'), filter: '/Filter /FlateDecode' },
    ])
  const files = {
    crashing: readFileSync(inProject('tests/pdf/crashing.pdf')),
    wrongChecksum: pdfOf(packed.subarray(0, -4), Buffer.from('1234')),
    noChecksum: pdfOf(packed.subarray(0, -4)),
    whole: pdfOf(packed),
  }
  const encoded = Object.entries(files).map(([name, bytes]) => [name, bytes.toString('base64')])
  writeFileSync(join(cwd, 'pdfs.mjs'), `export default ${JSON.stringify(encoded)}`)
}

/** Gives a project the job's files, and the PDF library. */
export function addPdfs(cwd) {
  writePdfs(cwd)
  const flags = ['--ignore-scripts', '--no-audit', '--no-fund', '--prefer-offline']
  return run('npm', ['install', '--save-exact', PEER, ...flags], { cwd, quiet: true })
}
