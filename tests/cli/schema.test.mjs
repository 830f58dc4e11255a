import assert from 'node:assert/strict'
import { test } from 'node:test'
import { serve } from '../support/scripted-server.mjs'
import { trueshape } from './command.mjs'

const SCHEMA = { type: 'object', properties: { age: { type: 'integer' } }, required: ['age'] }
const TEXT = JSON.stringify(SCHEMA, null, 2)
const ZOD = "import { z } from 'zod'\nconst Age = z.object({ age: z.number() })\n"

const parseWith = (name, content, ...args) =>
  trueshape(['parse', '--schema', name, ...args], {
    files: { [name]: content },
    input: '{"age": "34"}',
  })

for (const [kind, name, content, ...args] of [
  ['a byte order mark and CRLF', 'AGE.JSON', `\ufeff${TEXT.replaceAll('\n', '\r\n')}`],
  ['comments and a trailing comma', 's.jsonc', `// Ages\n${TEXT.replace(/\n}$/, ',\n}')}`],
  ['UTF-16, as PowerShell saves it', 's.json', Buffer.from(`\ufeff${TEXT}`, 'utf16le')],
  ['properties with no type', 's.json', { properties: SCHEMA.properties }],
  ['a title and a fence', 's.md', `# Ages\n\n\`\`\`json\n${TEXT}\n\`\`\`\n`],
  ['Zod as the default export', 's.mjs', `${ZOD}export default Age`],
  ['the only schema exported', 's #1.mjs', `${ZOD}export { Age }\nexport const limit = 3`],
  ['a named export', 's.mjs', `${ZOD}export { Age }\nexport const B = z.null()`, '--export=Age'],
  ['an async refinement', 's.mjs', `${ZOD}export default Age.refine(async () => true)`],
  ['a timer left open', 's.mjs', `${ZOD}export default Age\nsetInterval(() => {}, 1000)`],
  ['Valibot', 's.mjs', "import * as v from 'valibot'\nexport default v.object({age: v.number()})"],
  ['ArkType', 's.mjs', "import { type } from 'arktype'\nexport default type({ age: 'number' })"],
  ['JSON Schema in a module', 's.mjs', `export const schema = ${TEXT}`],
  ['CommonJS', 's.cjs', `module.exports = ${TEXT}`],
  ['CommonJS with names', 's.cjs', `module.exports = { Age: ${TEXT} }`],
  ['compiled CommonJS', 's.cjs', `exports.__esModule = true\nexports.default = ${TEXT}`],
]) {
  test(`a schema is read: ${kind}`, async () => {
    const { code, stdout, stderr } = await parseWith(name, content, ...args)
    assert.deepEqual([code, stdout], [0, '{"age":34}\n'], stderr)
  })
}

test('a schema is fetched from a URL', async () => {
  const origin = await serve((_request, response) => response.end(TEXT))
  const { stdout } = await trueshape(['parse', '-s', `${origin}/age.json`], { input: '{age:"34"}' })
  assert.equal(stdout, '{"age":34}\n')
})

test("what a schema's transforms give is printed whole", async () => {
  const more = 'transform(({ age }) => [10n ** 20n + BigInt(age), new Set([age])])'
  const { stdout } = await parseWith('s.mjs', `${ZOD}export default Age.${more}`)
  assert.equal(stdout, '["100000000000000000034",[34]]\n')
})

for (const [kind, cause, name, content, ...args] of [
  ['an empty file', /s.json is not JSON/, 's.json', ''],
  ['a cut file', /s.json is not JSON/, 's.json', TEXT.slice(0, -2)],
  ['YAML with braces', /not JSON/, 's.yaml', 'type: array\nitems: {"type": "object"}'],
  ['a list', /must be an object/, 's.json', [SCHEMA]],
  ['a wrapper', /accept anything.*"name","schema"/, 's.json', { name: 'age', schema: SCHEMA }],
  [
    'a sample with items',
    /accept anything.*sample/,
    's.json',
    { items: [{ sku: 'A', type: 'pen' }] },
  ],
  ['a sample with no items', /accept anything/, 's.json', { total: 0, items: [] }],
  [
    'a sample with properties',
    /accept anything/,
    's.json',
    { properties: { home: { city: 'Oslo' } } },
  ],
  ['keywords in capitals', /accept anything.*"TYPE"/, 's.json', { TYPE: 'object' }],
  ['a wrong type', /integr/, 's.json', TEXT.replace('integer', 'integr')],
  ['two exports', /exports A, B.*--export/, 's.mjs', `export const A = ${TEXT}, B = A`],
  ['a wrong export', /exports Age\./, 's.mjs', `${ZOD}export { Age }`, '--export=age'],
  ['no export', /exports nothing/, 's.mjs', ''],
  ['a module that throws', /Cannot load s.mjs: no luck/, 's.mjs', 'throw new Error("no luck")'],
]) {
  test(`a schema is refused: ${kind}`, async () => {
    const { code, stdout, stderr } = await parseWith(name, content, ...args)
    assert.deepEqual([code, stdout], [2, ''], stderr)
    assert.match(stderr, cause)
  })
}
