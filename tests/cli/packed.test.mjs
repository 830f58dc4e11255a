import assert from 'node:assert/strict'
import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { run } from '../../scripts/lib/commands.mjs'
import { freshProject } from '../support/tarball.mjs'
import { LEDGER, ledgerModel, ROWS, SCHEMA } from './ledger.mjs'

const cwd = await freshProject([])
writeFileSync(join(cwd, 'rows.json'), JSON.stringify(SCHEMA))

// With these flags npx runs what is installed, or fails.
const npx = (...args) =>
  run('npx', ['--offline', '--yes=false', 'trueshape', ...args], { cwd, quiet: true })

test('installed from the tarball in an empty folder, it parses', async () => {
  writeFileSync(join(cwd, 'reply.txt'), "Here: {rows: [{id: 'INV-1000', amount: '200.25'},]}")
  const printed = await npx('parse', '--schema', 'rows.json', 'reply.txt')
  assert.deepEqual(JSON.parse(printed), { rows: [ROWS[0]] })
  assert.match(await npx('--version'), /^\d+\.\d+\.\d+/)
})

test('installed from the tarball in an empty folder, it extracts and writes the page', async () => {
  writeFileSync(join(cwd, 'ledger.txt'), LEDGER)
  const { flags } = await ledgerModel()
  const args = ['ledger.txt', '--schema', 'rows.json', '--page', 'out.html', '--part-size', '400']
  assert.deepEqual(JSON.parse(await npx('extract', ...args, ...flags)), { rows: ROWS })
  assert.match(readFileSync(join(cwd, 'out.html'), 'utf8'), /INV-1059/)
})

test("only the command and the PDF library's loader for Node import Node's modules", () => {
  const dist = join(cwd, 'node_modules/trueshape/dist')
  const importsNode = (file) =>
    file.endsWith('.js') &&
    /^(import|var) .*["']node:/m.test(readFileSync(join(dist, file), 'utf8'))
  assert.deepEqual(readdirSync(dist, { recursive: true }).filter(importsNode).sort(), [
    'cjs/loaders/pdf.node.js',
    'cli.js',
    'esm/loaders/pdf.node.js',
  ])
})
