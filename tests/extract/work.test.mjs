import assert from 'node:assert/strict'
import { test } from 'node:test'
import { build } from 'esbuild'
import fc from 'fast-check'
import { inProject } from '../../scripts/lib/paths.mjs'

// These run inside the page, so the package does not export them.
const contents = ['typed', 'work', 'resume']
  .map((name) => `export * from './${name}.ts'`)
  .join('\n')
const stdin = { contents, resolveDir: inProject('ts/extract/page/work') }
const { outputFiles } = await build({ stdin, bundle: true, format: 'esm', write: false })
const { editsOf, editsTo, readTyped, Work } = await import(
  `data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`
)

test('a number with one plain reading is taken', () => {
  const cases = {
    1250: 1250,
    ' -12.50 ': -12.5,
    '+3': 3,
    '−4': -4,
    '１２': 12,
    0.125: 0.125,
    '1e-7': 1e-7,
    '-0': 0,
    1234.567: 1234.567,
  }
  for (const [text, value] of Object.entries(cases)) {
    assert.deepEqual(readTyped(text, 'number'), { value }, text)
  }
})

test('a number in any other style is only offered, in each reading that it has', () => {
  const cases = {
    '1,250': [1250, 1.25],
    '1.250': [1.25, 1250],
    '12,5': [12.5],
    '1,250.00': [1250],
    '-1.250,5': [-1250.5],
    '1 250': [1250],
    '12,34,567': [1234567],
    '007': [7, '007'],
    '9007199254740993': ['9007199254740993'],
    '0.12345678901234567891': ['0.12345678901234567891'],
  }
  for (const [text, offers] of Object.entries(cases)) {
    const { problem: _, ...rest } = readTyped(text, 'number')
    assert.deepEqual(rest, { offers }, text)
  }
})

test('what is no number, no day or no exact JSON is refused', () => {
  const cases = {
    number: [
      '',
      '-',
      '.',
      '0x10',
      '12 5',
      '1,2,3',
      '$5',
      '(5)',
      '5%',
      '10²',
      'Infinity',
      '1e999',
      '1e-999',
    ],
    date: ['2025-02-30', '03/04/2025', '2025-3-1'],
    json: ['[1', '5', '[12345678901234567890]', '{"a": 1e999}'],
  }
  for (const [type, texts] of Object.entries(cases)) {
    for (const text of texts) assert.ok(!('value' in readTyped(text, type)), text)
  }
  assert.deepEqual(readTyped('["12345678901234567890"]', 'json'), {
    value: ['12345678901234567890'],
  })
})

const json = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom(null, true, 0, 1, 'a'),
    fc.array(tie('value'), { maxLength: 4 }),
    fc
      .array(fc.tuple(fc.constantFrom('a', 'b', '0', '__proto__'), tie('value')), { maxLength: 3 })
      .map(Object.fromEntries),
  ),
})).value

const action = fc.tuple(fc.constantFrom('set', 'add', 'add', 'delete', 'undo'), fc.nat(), json)

test('after any edits, the changes lead to the same answer, and undoing all gives the first', () => {
  const property = fc.property(json, fc.array(action, { maxLength: 12 }), (given, actions) => {
    const work = new Work(given)
    for (const [kind, pick, value] of actions) {
      const nodes = []
      work.root.visitKept((node) => nodes.push(node))
      const node = nodes[pick % nodes.length]
      if (kind === 'undo') work.undo()
      if (kind === 'delete' && node.parent) work.do([{ kind, node: node.id, on: true }])
      if (kind === 'add' && node.isList) {
        work.do([{ kind, node: node.id, at: pick % (node.members.length + 1), value }])
      }
      if (kind === 'set') {
        work.do(editsTo(node, value))
        assert.deepEqual(node.value, value)
      }
    }
    const output = work.root.value
    const [reloaded, resumed] = [new Work(given), new Work(given)]
    for (const step of JSON.parse(JSON.stringify(work.steps))) reloaded.do(step)
    resumed.do(editsOf({ output, changes: work.changes() }, given))
    assert.deepEqual([reloaded.root.value, resumed.root.value], [output, output])
    while (work.undo());
    assert.deepEqual([work.root.value, work.changes()], [given, []])
  })
  fc.assert(property, { numRuns: 2000 })
})
