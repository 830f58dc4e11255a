// Rules that rest on structure, each tried in several languages.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { parseStructuredOutput } from 'trueshape'
import * as z from 'zod'
import { ambiguous, invalid, noJson, refused, rule, unclear } from './table.mjs'

const each = (expected, ...replies) =>
  replies.map((reply) => [typeof reply === 'string' ? reply : JSON.stringify(reply), expected])
const fenced = (text) => `\`\`\`json\n${text}\n\`\`\``

const Crates = z.object({ crates: z.number() })
rule('prose that works on to another number overrules the answer', Crates, [
  ...each(
    ambiguous,
    '{"crates": 2}\nSorry, that should be 3.',
    `${fenced('{"crates": 2}')}\r\nErst 2 Kisten.\r\nMit dem Rest sind es 3.\r\n`,
    '{"crates": 2}\nEn fait, il en faut 3.\nBonne journée !',
    '{"crates": 2}\n所以一共需要3箱。',
    '{"crates": 2}\n合計は３箱です。',
    '{"crates": 2}\nإذن نحتاج ٣ صناديق',
  ),
  ...each(
    { crates: 2 },
    '{"crates": 2}\n4.000 kg zu je 2.000 kg ergibt 2 Kisten.',
    '{"crates": 2}\n合計は２箱です。',
    '{"crates": 2}\nकुल २ डिब्बे',
    '{"crates": 2}\nConfiance: 0.9',
    '{"crates": 2}\n1. Pesar\n3. Dividir',
    '{"crates": 2}\nThey are of type A4.',
    '{"crates": 2}\n<think>Or 3?</think>',
    '{"crates": 2}\n~~~python\nprint(40 / 20)\n~~~',
    '{"crates": 2}\n```thinking\nOr "crates": 3?\n```',
    'I first counted 3.\n{"crates": 2}',
  ),
  ...each(ambiguous, '{"crates": 2}\n<think>Is it?</think>\nNo, 3.'),
])

const Person = z.object({ name: z.string() })
const JO = '{"name": "Jo"}'
rule('a value that its sentence or a second label makes an example is refused', Person, [
  ...each(
    ambiguous,
    `It would look like ${JO}, but I could not find it.`,
    `It would look like ${JO} but I could not find it`,
    `Es sähe aus wie ${JO}, aber ich habe nichts gefunden.`,
    `例如${JO}，但是没有找到。`,
    `Example: ${JO}\nAnswer: I could not find it`,
    `Example: ${JO}\nExplanation: there is none`,
    `Answer: ${JO}\nCorrection: there is none`,
    `Ejemplo:\n${fenced(JO)}\nRespuesta: no hay nadie`,
    `例：${JO}\n回答：見つかりません`,
    `Exemple : ${JO}\nRéponse : {"erreur": "personne"}`,
    `${JO}\nMake "name" equal "Bo".`,
  ),
  ...each(
    { name: 'Jo' },
    `The answer is ${JO}. Let me know, if you need more.`,
    `Ich fand ${JO} im Text.`,
    `Answer: ${JO}\nReason: Jo signs the letter`,
    `Answer: ${JO}\nExplanation: it is in the first line`,
    `**Final answer:**\n${fenced(JO)}\n**Reasoning:** it is in the first line`,
    `${JO}, as you asked.`,
  ),
])

const Numbers = z.array(z.number())
rule('a comment where an item would stand is an omission', Numbers, [
  ...each(
    invalid,
    '[1, 2 /* usw. */]',
    '[1, 2 /* 以下省略 */]',
    '[1,\n2 // и так далее\n]',
    '[1,\n2\n# el resto igual\n]',
    '[1, /* autres valeurs */ 2]',
    '[1, // eins\n2,\n// und so weiter\n]',
  ),
  ...each(
    [1, 2],
    '[1, // eins\n2 // zwei\n]',
    '[1, // один\n2\n]',
    '[\n// impares\n1,\n// pares\n2\n]',
  ),
])

rule('an aside or a tail after a list is an omission', Numbers, [
  ...each(
    unclear,
    '[1, 2] usw.',
    '[1, 2] など',
    '[1, 2]\ny así sucesivamente',
    `${fenced('[1, 2]')}\n(Rest gekürzt)`,
    '[1, 2]\nIl y en a 40 autres.',
    '[1, 2]\nИ так для остальных строк…',
  ),
  ...each([1, 2], '[1, 2]\n(2 Einträge)', '[1, 2]\nDas sind alle.', '[1, 2]\n[Quelle: Archiv]'),
])

rule('numbers in brackets inside a sentence are no answer, whatever their size', Numbers, [
  ...each(noJson, 'I see [2019, 2020]', 'I see [3019, 3020]', 'Ich sehe [7, 2] darin.'),
  ...each([2019, 2020], 'I see: [2019, 2020]', 'Ich sehe\n[2019, 2020]', '答案：[2019, 2020]'),
])

rule('a comma is a thousands separator only beside commas with a space', z.array(z.unknown()), [
  ...each(invalid, '[1,250, 3]', '[3, 1,250]', '[\n1,250.00,\n3,400.50\n]'),
  ...each([1, 250, 'a'], '[1,250,"a"]', '[1, 250, "a"]'),
  ['[1,250, 3]', [1, 250, 3], { mend: 'none' }],
])

const Words = z.array(z.string())
rule('plain values are unwrapped only from a name that says nothing', Words, [
  ...each(invalid, { terrors: ['a'] }, { absent: ['a'] }, { fehlend: ['a'] }, { 缺失: ['a'] }),
  ...each(['a'], { items: ['a'] }, { Result: ['a'] }, { output_list: ['a'] }),
])
rule('plain values are unwrapped from a name that the schema gives', Words.describe('Die Farben'), [
  ...each(['rot'], { farben: ['rot'] }),
  ...each(invalid, { fehlende_farben: ['rot'] }),
])
const jo = [{ name: 'Jo' }]
rule('records are known by their keys under any name but that of a report', z.array(Person), [
  ...each(jo, { terrors: jo }, { personen: jo }, { notes: jo }),
  ...each(invalid, { errors: jo }, { exampleRows: jo }, { not_found: jo }),
])

const tags = ['a']
rule('a stripped key may not say that a list goes on', z.object({ tags: Words }), [
  ...each(
    invalid,
    { tags, truncated: true },
    { vollständig: false, tags },
    { tags, note: '500 more' },
    { tags, 备注: '还有500条' },
    { tags, total: 500 },
    { tags, nota: 'se muestra 1 de 500' },
    { tags, meta: { truncated: 'true' } },
    { tags, tag2: 'b' },
    { tags: ['a', '… 500 de plus'] },
    '{"tags": ["a"] // 500 weitere\n}',
    { tags, tags_2: ['b'] },
    { tags: [], fehler: 'Die Datei ist gesperrt' },
  ),
  ...each(
    { tags },
    { tags, count: 1 },
    { tags, confidence: 0.9 },
    { tags, quelle: 'Titelseite' },
    { tags, date: '2025-03-14' },
    { tags, copy: tags },
    { reasoning: 'Of 3 words, one is a tag', tags },
  ),
])

rule('a count in the prose may not exceed the list', z.object({ tags: Words }), [
  ...each(ambiguous, '{"tags": ["a"]}\nDas ist 1 von 40 Tags.', '{"tags": ["a"]}\n還有500個'),
  ...each({ tags }, '{"tags": ["a"]}\nDas ist 1 Tag.'),
])

const Part = z.object({ qty: z.number(), name: z.string().optional() })
rule('a stripped key may not hold what an absent field would take', Part, [
  ...each(invalid, { qty: 3, title: 'Nut' }, { qty: 3, 名称: '螺母' }),
  ...each({ qty: 3 }, { qty: 3, score: 0.9 }, { qty: 3, reasoning: 'It says so' }),
  ...each({ qty: 3, name: 'Nut' }, { qty: 3, name: 'Nut', title: 'Hex nut' }),
])

test('every row that would lose a key has an issue', () => {
  const rows = [{ qty: 1, title: 'Nut' }, { qty: 2 }, { qty: 3, title: 'Bolt' }]
  const { issues } = parseStructuredOutput(JSON.stringify(rows), z.array(Part))
  assert.deepEqual(
    issues.map(({ path }) => path),
    [[0, 'title'], [2]],
  )
  assert.match(issues[0].message, /may be meant for "name"/)
})

const Reply = z.object({ reply: z.string() })
const Plan = Reply.extend({ steps: Words })
const plan = { reply: '', steps: ['x'] }
rule('an earlier, narrower branch strips nothing', z.union([Reply, Plan]), [
  ...each(invalid, plan),
  ...each({ reply: 'Hi' }, { reply: 'Hi' }, { reply: 'Hi', steps: [] }),
])
rule('the wider branch is read where it comes first', z.union([Plan, Reply]), each(plan, plan))

rule('a string of nothing but the tags of a call is refused', Person, [
  ...each(
    invalid,
    { name: '</parameter>\n<parameter name="age">' },
    { name: '\n</parameter><parameter=age>\n' },
    { name: '</arg_value><arg_key>age</arg_key><arg_value>' },
    { name: '</parameter></invoke>' },
  ),
  ...each({ name: '</b><i>' }, { name: '</b><i>' }),
])

const own = z.toJSONSchema(Person)
rule("an answer beside the schema's own keys is read", Person, [
  ...each({ name: 'Jo' }, { ...own, name: 'Jo' }, { name: 'Jo', ...own }),
])

rule('a value in a comment contests the answer, and is none itself', Words, [
  ...each(noJson, '// Such as ["b"]'),
  ...each(ambiguous, '["a"] // or ["b"]'),
  ...each(['a'], '// Such as ["b"]\n["a"]', '/* Tags */ ["a"]', 'From https://a.example: ["a"]'),
])

const Line = z.object({ name: z.string(), qty: z.number() })
const nut = { name: 'Nut', qty: 3 }
const NUT = JSON.stringify(nut)

rule('a second tag with a few unrelated words may be the real answer', Line, [
  ...each(
    unclear,
    `<example>${NUT}</example>\n<answer>null</answer>`,
    `<example>${NUT}</example>\n<answer>none</answer>`,
    `<beispiel>\r\n${NUT}\r\n</beispiel>\r\n<antwort>nichts gefunden</antwort>`,
  ),
  ...each(
    nut,
    `<answer>${NUT}</answer>`,
    `<reply><answer>${NUT}</answer></reply>`,
    `<answer>${NUT}</answer>\n<why>It is stated in the text.</why>`,
  ),
])

rule('a value that is commented out or struck out is no answer', Line, [
  ...each(
    refused('no-json', 'invalid', 'ambiguous'),
    `<!-- ${NUT} -->\nNothing found.`,
    `<!-- Beispiel:\n${NUT}\n-->\nNichts gefunden.`,
    `~~${NUT}~~`,
    `~~\`${NUT}\`~~\n見つかりません。`,
  ),
  ...each(nut, `<!-- part -->\n${NUT}`, `~~~\n${NUT}\n~~~`, `~~Bolt~~ ${NUT}`),
])

rule('a second value for a field is not stripped', z.array(Line), [
  ...each(
    unclear,
    [{ ...nut, name_2: 'Bolt', qty_2: 4 }],
    [{ ...nut, Name2: 'Bolt' }],
    [{ ...nut, correction: { qty: 5 } }],
    [{ ...nut, 更正: { qty: 5 } }],
  ),
  ...each(
    [nut],
    [{ ...nut, name_2: null, sha1: 'ab' }],
    [{ ...nut, checked: { qty: 3 } }],
    [{ ...nut, maker: { name: 'Acme', town: 'Ayr' } }],
    [{ ...nut, confidence: { name: 0.9, qty: 0.8 } }],
  ),
])

rule('bullets that go on with a list are left over', z.array(z.string()), [
  ...each(unclear, '["a","b"]\n- c\n- d', `${fenced('["a","b"]')}\r\n\r\n• b\r\n• 亜鉛`),
  ...each(
    ['a', 'b'],
    '["a","b"]\n- a\n- b',
    '["a","b"]\n- Both are letters.',
    '["a","b"]\n- Quelle: Text',
  ),
])

rule('spacing that shows decimal commas is not read as more numbers', z.array(z.number()), [
  ...each(unclear, '[12,50, 3,99]', '[0,5, 2]', '[2, -1,5]'),
  ...each([12, 50, 3, 99], '[12,50,3,99]', '[12, 50, 3, 99]', '[12,50,\n 3,99]'),
])

rule('a count of further items is no item', z.array(z.string()), [
  ...each(invalid, ['a', '... and 40 more'], ['a', '(and 40 more)'], ['a', '…他40件']),
  ...[
    ['a', '...and then'],
    ['(1 cup)', '(2 cups)'],
    ['a', '(2019)'],
  ].map((list) => [JSON.stringify(list), list]),
  ['["a", "\\u0028page 4)"]', ['a', '(page 4)']],
])

rule('a record of only dots and empty values is no item', z.array(Line), [
  ...each(invalid, [nut, { name: '...', qty: 0 }], [{ name: '…', qty: 0 }, nut]),
  ['[{"name": "...", "qty": 2}]', [{ name: '...', qty: 2 }]],
])
