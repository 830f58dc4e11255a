import assert from 'node:assert/strict'
import { test } from 'node:test'
import { parseStructuredOutput } from 'trueshape'
import * as z from 'zod'
import { invalid, refused, rule } from './table.mjs'

/** The bare and the fenced text take the fast path, and the same after prose the full reader. */
const forms = (json) => [json, `\`\`\`json\n${json}\n\`\`\``, `Here:\n${json}`]
const copies = (...replies) =>
  replies.flatMap(forms).map((reply) => [reply, refused('invalid', 'no-json')])
const answers = (...replies) =>
  replies.flatMap((json) => forms(json).map((reply) => [reply, JSON.parse(json)]))

const Person = z
  .object({
    name: z.string().describe('The "full" name'),
    city: z.string().nullable().describe('Where they live'),
    age: z.number(),
    active: z.boolean(),
    currency: z.string().describe('USD'),
    tags: z.array(z.string().describe('One short tag')),
    pets: z.array(z.object({ species: z.string() })),
  })
  .partial()

rule('a reply of nothing but type names is no answer', Person, [
  ...copies(
    '{"name": "string"}',
    '{"name": "string", "city": "string"}',
    '{"age": 0, "active": true, "currency": "", "name": "string", "tags": ["string"]}',
    '{"pets": [{"species": "string"}]}',
    "{Name: 'string'}",
    '{"person": {"name": "string"}}',
    JSON.stringify('{"name": "string"}'),
  ),
  ...answers(
    '{"name": "string", "city": "Oban"}',
    '{"name": "string", "age": 3}',
    '{"age": 0, "active": true, "tags": []}',
  ),
  ['{"name": "string"}', { name: 'string' }, { mend: 'none' }],
])

rule("nor is one of the fields' own descriptions", Person, [
  ...copies(
    '{"name": "The \\"full\\" name", "city": "Where they live", "age": 0}',
    '{"city": "Where they live"}',
    '{"tags": ["One short tag"]}',
  ),
  ...answers('{"name": "Where they live"}', '{"currency": "USD"}'),
])

rule(
  'a copy may differ in case, brackets and a full stop, and dots or a name may stand in',
  Person,
  [
    ...copies(
      ...['String', '<string>', '...', '…', '<name>', '{{Name}}', '[name]'].map(
        (name) => `{"name": "${name}", "age": 0}`,
      ),
      '{"city": "where they live."}',
      '{"city": "[Where they live]"}',
      '{"age": "0", "name": "string"}',
    ),
    ...answers(
      ...['name', '<br>', '..', '-', '0', '[]', 'Strings'].map((name) => `{"name": "${name}"}`),
      '{"name": "...", "age": 3}',
      '{"name": "<name>", "city": "Oban"}',
    ),
  ],
)

rule('a list of type names is no answer', z.array(z.string()), [
  ...copies('["string"]', '{"items": ["string"]}'),
  ...answers('["string", "rope"]'),
])

rule(
  'a field that asks for a type may be "string", and an enum whatever it lists',
  z
    .object({
      kind: z.enum(['string', 'number']),
      returnType: z.string(),
      answer: z.string().describe('The type of x'),
      nullable: z.boolean(),
      sign: z.enum(['...', '?']),
    })
    .partial(),
  answers(
    '{"kind": "string"}',
    '{"returnType": "string", "nullable": true}',
    '{"answer": "string"}',
    '{"sign": "..."}',
  ),
)

rule('a template beside the answer is skipped, unless it may be an answer too', Person, [
  ['{"name": "string", "city": "string", "age": 0}\n\n{"name": "Ann"}', { name: 'Ann' }],
  ['{"name": "Ann"}\n\n{"name": "string"}', invalid],
])

test('a model that means the word is told how to write it', () => {
  const { issues } = parseStructuredOutput('{"name": "string"}', Person)
  const [letter] = issues[0].message.match(/\\u\d{4}/)
  const { data } = parseStructuredOutput(`{"name": "${letter}tring"}`, Person)
  assert.deepEqual(data, { name: 'string' })
})
