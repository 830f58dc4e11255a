import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { folderWith, trueshape } from './command.mjs'
import { FILES, LEDGER, LINES, ledgerModel, ROWS } from './ledger.mjs'
import { pdfOf } from './pdf.mjs'

async function extract(args, { script, files, ...options } = {}) {
  const { calls, flags } = await ledgerModel(script)
  const cwd = folderWith({ ...FILES, ...files })
  const all = ['extract', '--schema', 'rows.json', ...flags, ...args]
  return { ...(await trueshape(all, { cwd, ...options })), calls, cwd }
}

test('the value goes to stdout, plain progress to stderr, and the page to its file', async () => {
  const args = ['ledger.txt', '--part-size', '400', '--page', 'out.html']
  const { code, stdout, stderr, calls, cwd } = await extract(args)
  assert.deepEqual([code, JSON.parse(stdout)], [0, { rows: ROWS }])
  const total = calls.length
  assert.ok(total > 3)
  assert.deepEqual(stderr.split('\n'), [
    `0 of ${total} parts`,
    ...calls.map(({ number }) => `${number} of ${total} parts, ${number * 100} tokens`),
    `Extracted 120 values from ${total} parts, with ${total * 100} tokens.`,
    'Wrote out.html.',
    '',
  ])
  assert.match(readFileSync(join(cwd, 'out.html'), 'utf8'), /<title>ledger\.txt.*INV-1059/s)
})

test('the source may come from stdin, and a form feed ends a page', async () => {
  const input = `${LINES[0]}\f${LINES[1]}\f`
  const { stdout, stderr } = await extract(['--details', '--quiet'], { input })
  const { output, evidence, usage } = JSON.parse(stdout)
  assert.deepEqual(output, { rows: ROWS.slice(0, 2) })
  assert.deepEqual(evidence[2], { path: ['rows', 1, 'id'], match: 'exact', spans: [[8, 16, 1]] })
  assert.deepEqual([usage.totalTokens, stderr], [100, ''])
})

test('a source in UTF-16 with a byte order mark reads as it does in UTF-8', async () => {
  const little = Buffer.from(`\ufeff${LEDGER}`, 'utf16le')
  for (const input of [little, Buffer.from(little).swap16()]) {
    const { code, stdout, calls } = await extract([], { input })
    assert.deepEqual([code, JSON.parse(stdout)], [0, { rows: ROWS }])
    assert.ok(calls[0].prompt.includes(LEDGER.slice(0, 30)))
  }
})

test('one PDF needs no --out, whether it is named or piped in', async () => {
  const pdf = pdfOf([LINES.slice(0, 3), LINES.slice(3, 5)])
  const named = await extract(['*.pdf', '--page', 'out.html'], { files: { 'a.PDF': pdf } })
  assert.deepEqual([named.code, JSON.parse(named.stdout)], [0, { rows: ROWS.slice(0, 5) }])
  const piped = await extract(['--details'], { input: pdf })
  const { output, evidence } = JSON.parse(piped.stdout)
  assert.deepEqual([output, evidence.at(-1).boxes[0].page], [{ rows: ROWS.slice(0, 5) }, 1])
})

test('with doubts, the output and the page are written, each doubt is listed, and the code is 5', async () => {
  const input = `${LINES[0]}${'\f'.repeat(26)}${LINES[1]}`
  const { code, stdout, stderr, cwd } = await extract(['--quiet', '--page', 'out.html'], { input })
  assert.deepEqual([code, JSON.parse(stdout)], [5, { rows: ROWS.slice(0, 2) }])
  const [heading, ...listed] = stderr.trimEnd().split('\n')
  assert.equal(heading, '25 doubts to check:')
  assert.deepEqual(
    listed.map((line) => line.split(':')[0]),
    Array.from({ length: 25 }, (_, at) => `  empty-page (page ${at + 2})`),
  )
  assert.match(readFileSync(join(cwd, 'out.html'), 'utf8'), /25 doubts/)
})

test('rows that the model leaves out are listed by line, unless --no-exhaustive is given', async () => {
  const left = ['INV-1007', 'INV-1030']
  const script = ({ rows }) => ({ rows: rows.filter(({ id }) => !left.includes(id)) })
  const { code, stdout, stderr } = await extract(['ledger.txt', '--quiet'], { script })
  assert.deepEqual([code, JSON.parse(stdout).rows.length], [5, 58])
  assert.deepEqual(stderr.match(/line \d+/g), ['line 10', 'line 33'])
  assert.match(stderr, /^ {2}skipped rows \(line 10.*add --no-exhaustive\.\n$/ms)

  const some = await extract(['ledger.txt', '--quiet', '--no-exhaustive'], { script })
  assert.deepEqual([some.code, some.stdout, some.stderr], [0, stdout, ''])
})

test('an answer that the library would refuse for its doubts is still written', async () => {
  const script = ({ rows }) => ({ rows: rows.filter(({ id }) => !/[05]$/.test(id)) })
  const { code, stdout, stderr } = await extract(['ledger.txt', '--details'], { script })
  const { output, doubts } = JSON.parse(stdout)
  assert.deepEqual([code, output.rows.length], [5, 48])
  assert.equal(doubts.flatMap(({ spans }) => spans).length, 12)
  assert.doesNotMatch(stderr, /again|carry on/)
})

test('the settings reach the model', async () => {
  const args = ['ledger.txt', '--instructions-file', 'how.txt', '--instructions', 'Skip credits.']
  const numbers = ['--temperature', '0.2', '--max-output-tokens', '900']
  const { calls } = await extract([...args, ...numbers], { files: { 'how.txt': 'Use euros.' } })
  const { model, temperature, max_tokens, messages } = calls[0].body
  assert.deepEqual([model, temperature, max_tokens], ['acme/tiny', 0.2, 900])
  assert.match(messages[0].content, /Use euros\.\n\nSkip credits\./)
})

test('--concurrency bounds the calls that are open', async () => {
  const counts = { open: 0, most: 0 }
  let release
  const pair = new Promise((resolve) => {
    release = resolve
  })
  const script = async () => {
    counts.most = Math.max(counts.most, ++counts.open)
    if (counts.open === 2) setTimeout(release, 200)
    await pair
    counts.open--
  }
  await extract(['ledger.txt', '--part-size', '400', '--concurrency', '2'], { script })
  assert.equal(counts.most, 2)
})

test('a value with no place is listed, and with --grounded it is repaired', async () => {
  const script = ({ number }) => number === 1 && { rows: [{ ...ROWS[0], amount: 999 }] }
  const listed = await extract([], { script, input: LINES[0] })
  assert.equal(listed.code, 0)
  assert.match(listed.stderr, /1 value with no place in the source:\n {2}rows\[0\]\.amount\n/)
  const repaired = await extract(['--grounded', 'rows[*].amount'], { script, input: LINES[0] })
  assert.deepEqual(JSON.parse(repaired.stdout), { rows: [ROWS[0]] })
})

test("a server gets TRUESHAPE_API_KEY and no other provider's, and no key is printed", async () => {
  const env = { OPENAI_API_KEY: 'key-of-openai' }
  const keyless = await extract(['ledger.txt'], { env })
  assert.equal(keyless.calls[0].headers.authorization, undefined)

  const script = ({ headers }) => ({
    status: 401,
    error: { message: `\x1b[2JWrong: ${headers.authorization}` },
  })
  const { code, stdout, stderr, calls } = await extract(['ledger.txt'], {
    env: { ...env, TRUESHAPE_API_KEY: 'key-of-server' },
    script,
  })
  assert.equal(calls[0].headers.authorization, 'Bearer key-of-server')
  assert.deepEqual([code, stdout], [3, ''])
  assert.match(stderr, /\\u001b\[2JWrong: Bearer \[redacted\]/)
  assert.doesNotMatch(stderr, /key-of/)
})

test('a model that never gives a value exits with 1, after the repairs allowed', async () => {
  const script = () => ({ content: 'I found nothing.' })
  const { code, stdout, calls } = await extract(['ledger.txt', '--repairs', '2'], { script })
  assert.deepEqual([code, stdout, calls.length], [1, '', 3])
})

test('a call that passes --timeout exits with 3', async () => {
  const script = () => new Promise(() => {})
  const args = ['ledger.txt', '--timeout', '1', '--retries', '0']
  const { code, calls } = await extract(args, { script })
  assert.deepEqual([code, calls.length], [3, 1])
})

test('one enormous line gives every record once', async () => {
  const input = LINES.map((line) => line.trim()).join(` ${'and then '.repeat(400)}`)
  const { stdout, calls } = await extract([], { input })
  assert.deepEqual(JSON.parse(stdout), { rows: ROWS })
  assert.ok(calls.length > 20)
})

for (const [kind, cause, args, input] of [
  ['an empty source', /source .*empty|source .*no text/, [], ''],
  ['a source past the limit', /limit is 20,?000,?000/, [], 'x'.repeat(20_000_001)],
  ['a source far past it', /stdin is too long/, [], 'x'.repeat(65_000_000)],
  ['UTF-16 with no byte order mark', /NUL.*UTF-16/, [], Buffer.from(LEDGER, 'utf16le')],
  ['a source in RTF', /stdin: it is RTF/, [], `{\\rtf1\\ansi ${LEDGER}}`],
  ['a DOCX file', /stdin: it is a DOCX/, [], Buffer.from('PK\x03\x04\x14\0\x06\0word/')],
  ['a photograph', /an image.*OCR/, [], Buffer.from('ffd8ffe000104a464946', 'hex')],
  [
    'a PDF as the instructions',
    /a PDF, where text/,
    ['ledger.txt', '--instructions-file=-'],
    '%PDF-1.4',
  ],
  ['two documents without --out', /not 2, or add --out/, ['ledger.txt', 'rows.json']],
  ['--csv without --out', /--csv needs --out/, ['ledger.txt', '--csv', 'rows.csv']],
  ['--out with stdin', /cannot read a document from stdin/, ['--out', 'out'], LEDGER],
  ['--out with --page', /Leave out --page/, ['ledger.txt', '--out=out', '--page=a.html']],
  ['--out that is a file', /Cannot write --out ledger.txt/, ['ledger.txt', '--out=ledger.txt']],
  ['--csv over a document', /same file/, ['ledger.txt', '--out=out', '--csv=ledger.txt']],
  ['a pattern that fits no file', /No file matches \*\.pdf/, ['*.pdf', '--out=out']],
  ['a wrong path with --out', /--grounded/, ['ledger.txt', '--out=out', '--grounded=nope']],
  ['two files from stdin', /Only one/, ['--instructions-file', '-'], LEDGER],
  ['a page in no folder', /--page no\/p.html: no such/, ['ledger.txt', '--page', 'no/p.html']],
  ['a page over the source', /same file/, ['ledger.txt', '--page', './ledger.txt']],
  ['a page over the checkpoint', /same file/, ['ledger.txt', '--page=a', '--checkpoint=a']],
  ['a folder as the checkpoint', /plain file/, ['ledger.txt', '--checkpoint', '.']],
  ['a model with no provider', /PROVIDER\/ID/, ['ledger.txt', '--model', 'tiny']],
  ['a base URL with no scheme', /--base-url must be/, ['ledger.txt', '--base-url', 'local:80']],
  ['a size with a unit', /--part-size takes/, ['ledger.txt', '--part-size', '8k']],
  ['a path that the schema lacks', /--grounded/, ['ledger.txt', '--grounded', 'rows.*.amonut']],
]) {
  test(`${kind} exits with 2 before any call`, async () => {
    const { code, stdout, stderr, calls } = await extract(args, { input })
    assert.deepEqual([code, stdout, calls.length], [2, '', 0], stderr)
    assert.match(stderr, cause)
  })
}

test('openai-compatible has no default server', async () => {
  const args = ['extract', 'ledger.txt', '-s', 'rows.json', '-m', 'openai-compatible/tiny']
  const { code, stderr } = await trueshape(args, { files: FILES })
  assert.equal(code, 2)
  assert.match(stderr, /needs --base-url/)
})
