import assert from 'node:assert/strict'
import { test } from 'node:test'
import { run } from '../../scripts/lib/commands.mjs'
import { freshProject } from '../support/tarball.mjs'
import { addPdfs, PDF_JOB, PDF_RESULT, PEER } from './pdf-job.mjs'

const cwd = await freshProject([PDF_JOB])
const node = (...args) => run(process.execPath, args, { cwd, quiet: true })

test('without the PDF library, readPdf gives the command that installs it', async () => {
  const script = `require('trueshape/pdf').readPdf(Buffer.from('%PDF')).catch((error) => console.log(error.code, error.message))`
  const printed = (await node('-e', script)).trim()
  assert.match(printed, /^pdf_library_missing /)
  assert.ok(printed.endsWith(`npm install --save-exact ${PEER}`), printed)
})

test('Node reads a PDF with import and with require, and prints nothing else', async () => {
  await addPdfs(cwd)
  for (const script of ['pdf-import.mjs', 'pdf-require.cjs']) {
    assert.deepEqual(JSON.parse(await node(script)), PDF_RESULT)
  }
})
