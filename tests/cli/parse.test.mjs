import assert from 'node:assert/strict'
import { spawnSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { test } from 'node:test'
import { inProject } from '../../scripts/lib/paths.mjs'
import { folderWith, jsonLines, start, trueshape } from './command.mjs'

const PERSON = {
  type: 'object',
  properties: { name: { type: 'string' }, age: { type: 'integer' } },
  required: ['name', 'age'],
}
const ANN = { name: 'Ann', age: 34 }
const SLOPPY = "Sure!\n```json\n{'name': 'Ann', age: '34',}\n```"
const cwd = folderWith({ 'person.json': PERSON, 'reply.txt': SLOPPY })
const PARSE = ['parse', '--schema', 'person.json']
const parse = (input, ...args) => trueshape([...PARSE, ...args], { cwd, input })

test('help and the version go to stdout, and a bare call is an error', async () => {
  const { version } = JSON.parse(readFileSync(inProject('package.json')))
  assert.deepEqual(await trueshape(['--version']), { code: 0, stdout: `${version}\n`, stderr: '' })
  for (const args of [['--help'], ['parse', '-h'], ['help', 'parse']]) {
    const { code, stdout } = await trueshape(args)
    assert.equal(code, 0)
    assert.match(stdout, /trueshape parse --schema.*Exit codes/s)
  }
  const bare = await trueshape([])
  assert.deepEqual([bare.code, bare.stdout], [2, ''])
  assert.match(bare.stderr, /Usage/)
})

test('a reply in a file or on stdin gives its value and nothing else', async () => {
  const expected = { code: 0, stdout: `${JSON.stringify(ANN)}\n`, stderr: '' }
  assert.deepEqual(await parse('', 'reply.txt'), expected)
  assert.deepEqual(await parse(`\ufeff${SLOPPY.replaceAll('\n', '\r\n')}`), expected)
})

test('--fixes lists the changes on stderr, and --details prints the whole result', async () => {
  const listed = await parse('{"name": "Ann", "age": "34"}', '--fixes')
  assert.deepEqual(JSON.parse(listed.stdout), ANN)
  assert.equal(listed.stderr, 'number-in-string at age, characters 23 to 27\n')
  assert.deepEqual(JSON.parse((await parse('{"name": "Ann", "age": "34"}', '--details')).stdout), {
    success: true,
    data: ANN,
    fixes: [{ kind: 'number-in-string', path: ['age'], span: [23, 27] }],
  })
})

test('a refused reply prints no value, names the cause and exits with 1', async () => {
  const { code, stdout, stderr } = await parse('{"name": "Ann", "age": "old"}')
  assert.deepEqual([code, stdout], [1, ''])
  assert.match(stderr, /age.*integer/)
  for (const [reason, input, ...args] of [
    ['no-json', ''],
    ['truncated', '{"name": "An'],
    ['invalid', '{"name": "Ann", "age": "34"}', '--mend', 'syntax'],
    ['too-large', JSON.stringify(ANN), '--max-bytes', '10'],
  ]) {
    const refused = await parse(input, '--details', ...args)
    assert.deepEqual([refused.code, JSON.parse(refused.stdout).reason], [1, reason])
  }
})

test('a reply past the limit is refused before its end arrives', async () => {
  const { child, ended } = start([...PARSE, '--max-bytes', '100', '--details'], { cwd })
  child.stdin.write(JSON.stringify(ANN).padEnd(200))
  assert.equal(JSON.parse((await ended).stdout).reason, 'too-large')
})

test('--lines gives each reply a numbered result, whatever ends the lines', async () => {
  const replies = [
    '{"name":"A\u2028n","age":1}',
    '',
    'No.',
    'x'.repeat(200_000),
    "{name:'B',age:2}",
  ]
  for (const end of ['\n', '\r\n', '\r']) {
    const { code, stdout, stderr } = await parse(replies.join(end), '--lines', '--max-bytes', '99')
    assert.deepEqual(
      jsonLines(stdout).map(({ line, data, reason }) => [line, data ?? reason]),
      [
        [1, { name: 'A\u2028n', age: 1 }],
        [3, 'no-json'],
        [4, 'too-large'],
        [5, { name: 'B', age: 2 }],
      ],
    )
    assert.equal(code, 1)
    assert.match(stderr, /^trueshape: line 3: .*no JSON.*\ntrueshape: line 4: /)
    assert.match(stderr, /\n4 replies: 1 valid as written, 1 mended, 2 refused\n$/)
  }
})

test('--lines reads past a fence around the lines', async () => {
  const { code, stdout } = await parse(`\`\`\`jsonl\n${JSON.stringify(ANN)}\n\`\`\`\n`, '--lines')
  assert.deepEqual([code, jsonLines(stdout)], [0, [{ line: 2, success: true, data: ANN }]])
})

test('--lines answers as lines arrive, though a character or a line end is split', async () => {
  const { child, ended, until } = start([...PARSE, '--lines', '--quiet'], { cwd })
  const second = Buffer.from('\n{"name":"B","age":2}\n{"name":"é","age":3}')
  const cut = second.indexOf('é') + 1
  child.stdin.write(`${JSON.stringify(ANN)}\r`)
  await until('stdout', /Ann/)
  child.stdin.write(second.subarray(0, cut))
  await until('stdout', /"B"/)
  child.stdin.end(second.subarray(cut))
  const { code, stdout, stderr } = await ended
  assert.deepEqual(jsonLines(stdout)[2], { line: 3, success: true, data: { name: 'é', age: 3 } })
  assert.deepEqual([code, stderr], [0, ''])
})

test('--field takes the reply out of each record of a log', async () => {
  const log = [{ choices: [{ text: SLOPPY }] }, ANN].map((record) => JSON.stringify(record))
  const { stdout } = await parse(log.join('\n'), '--lines', '--fixes', '--field', 'choices[0].text')
  const [first, second] = jsonLines(stdout)
  assert.deepEqual(first.data, ANN)
  assert.ok(first.fixes.some(({ kind }) => kind === 'bare-key'))
  assert.equal(second.reason, 'no-reply')
})

test('a reader that closes the pipe ends the command quietly', async () => {
  const { child, ended, until } = start([...PARSE, '--lines'], { cwd })
  child.stdin.end(`${JSON.stringify(ANN)}\n`.repeat(50_000))
  await until('stdout', /Ann/)
  child.stdout.destroy()
  const { code, stderr } = await ended
  assert.deepEqual([code, stderr], [141, ''])
})

test('a result that does not fit on the disk exits with 2', {
  skip: process.platform === 'win32',
}, () => {
  const input = JSON.stringify({ name: 'a'.repeat(5000), age: 1 })
  // A limit on a file's size cuts a write short, as a full disk does.
  const script = 'ulimit -f 1; exec "$@" > cut.json'
  const args = ['-c', script, 'sh', process.execPath, inProject('dist/cli.js'), ...PARSE]
  const { status, stderr } = spawnSync('sh', args, { cwd, input, encoding: 'utf8' })
  assert.equal(status, 2)
  assert.match(stderr, /Cannot write the result/)
})

test("lines in PowerShell's UTF-16 are read, however the bytes arrive", async () => {
  const bytes = Buffer.from(
    `\ufeff${JSON.stringify(ANN)}\r\n{name: 'Zoë 😀', age: 3}\r\n`,
    'utf16le',
  )
  const { child, ended, until } = start([...PARSE, '--lines'], { cwd })
  child.stdin.write(bytes.subarray(0, 71))
  await until('stdout', /Ann/)
  child.stdin.end(bytes.subarray(71))
  const results = jsonLines((await ended).stdout).map(({ data }) => data)
  assert.deepEqual(results, [ANN, { name: 'Zoë 😀', age: 3 }])
})

test("a reply's control characters never reach the terminal, and the value keeps them", async () => {
  const name = 'a\x1b[2J\x9b31m\u202eb\x7f'
  const { stdout } = await parse(JSON.stringify({ name, age: 1 }))
  assert.equal(JSON.parse(stdout).name, name)
  assert.match(stdout, /^[ -~]+\n$/)
  const files = { 'map.json': { type: 'object', additionalProperties: { type: 'integer' } } }
  const input = JSON.stringify({ [name]: name, 'c\nd': 'e' })
  const { stderr } = await trueshape(['parse', '-s', 'map.json'], { files, input })
  assert.match(stderr, /a\\u001b\[2J.*\\u202eb/)
  assert.match(stderr, /^((trueshape:| ) [ -~…]+\n)+$/)
})

test('a wrong argument or file exits with 2, and one line names the cause', async () => {
  for (const [cause, input, ...args] of [
    [/Cannot read absent.txt: no such file/, '', 'absent.txt'],
    [/Cannot read \.: .*directory/, '', '.'],
    [/stdin: it is not UTF-8/, Buffer.from('{"name": "Zoë", "age": 3}', 'latin1'), '--lines'],
    [/one file, not 2/, '', 'reply.txt', 'reply.txt'],
    [/Unknown option '--api-key'\. See/, '', '--api-key=secret'],
    [/--mend takes/, '', '--mend', 'some'],
    [/--max-bytes takes a whole number/, '', '--max-bytes', '1,000'],
  ]) {
    const { code, stdout, stderr } = await parse(input, ...args)
    assert.deepEqual([code, stdout], [2, ''])
    assert.match(stderr, /^trueshape: .*\n$/)
    assert.match(stderr, cause)
  }
  assert.match((await trueshape(['parse'])).stderr, /--schema FILE is required/)
})
