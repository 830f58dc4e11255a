import { jsonSchema } from 'trueshape/json-schema'
import * as z from 'zod'
import { ambiguous, invalid, noJson, refused, rule, truncated, unclear } from './table.mjs'

const Any = jsonSchema({})
const { raw } = String

rule('commas', Any, [
  ['{"a": [1, 2,],}', { a: [1, 2] }],
  ['{"a": 1\n"b": 2}', { a: 1, b: 2 }],
  ['[{"a": 1} {"a": 2}]', [{ a: 1 }, { a: 2 }]],
  ['{"a": [1,, 2]}', invalid],
  ['{"a": [, 1]}', invalid],
  ['{"a": [1 000]}', unclear],
  ['{"a": [12 500]}', unclear],
  ['{"a": [1 -2]}', unclear],
  ['{"a": 1,5}', unclear],
  ['{"a": "x" "y"}', refused('invalid', 'ambiguous', 'truncated')],
])

rule('comments, but not those that stand for content', Any, [
  ['{"a": 1, // one\r\n"b": 2}', { a: 1, b: 2 }],
  ['{"a": [1, // one\n2 // two\n]}', { a: [1, 2] }],
  ['{"a": "//x" /* } */}', { a: '//x' }],
  ['{"a": [\n1,\n// and so on\n]}', invalid],
  ['{"a": [\n/* omitted */\n]}', invalid],
  ['{"a": [1, /* ... */]}', invalid],
  ['{"a": [1, …]}', invalid],
  ['{"a": #fff}', refused('invalid', 'truncated')],
  ['{"a": 1 /* open', truncated],
  ['{"a": ["x "/* note */,"é"]}', refused('invalid', 'ambiguous')],
  ['{"a": ["x "/* note */"-y"]}', refused('invalid', 'ambiguous')],
  ['{"a": ["x "// note\n," y"]}', refused('invalid', 'ambiguous')],
  ['{"a": ["use "#fff" here"]}', { a: ['use "#fff" here'] }],
])

rule('Python literals, and no other words', Any, [
  ["{'a': (1, 2), 'b': None, 'c': 1_000}", { a: [1, 2], b: null, c: 1000 }],
  ...['NaN', 'Infinity', 'undefined', 'yes', 'Nonesuch', '007', '0x1f', '1 + 2', '1/2', '5%'].map(
    (word) => [`{"a": ${word}}`, invalid],
  ),
  ['{"a": 2025-03-14}', invalid],
  ['{"a": 1.2.3}', invalid],
  ['{"a": {1, 2}}', invalid],
])

rule('escapes', Any, [
  [raw`{"a": "it\'s"}`, { a: "it's" }],
  [raw`{"a\_b": "c\_d"}`, { a_b: raw`c\_d` }],
  [raw`{"a": "\d\n- x"}`, { a: '\\d\n- x' }],
  [raw`{"a": "\d", "b": "x\\y"}`, { a: raw`\d`, b: raw`x\y` }],
  [raw`{"a": "my\temp"}`, { a: 'my\temp' }],
  [raw`{"a": "\d\\d"}`, ambiguous],
  [raw`{"a": "\d+\bword"}`, ambiguous],
])

rule('inner quotes', Any, [
  ['{"a": "say "hi" now", "b": 1}', { a: 'say "hi" now', b: 1 }],
  ['{"a": "in `"#!"` or `""`.", "b": 1}', { a: 'in `"#!"` or `""`.', b: 1 }],
  ['{"a": "see;"#1" and "#2" here\n"b": 1}', unclear],
  ['{"a": "in `"#!"` it ends.\n"b": "x"}', unclear],
  ['{"a": "6" nail"}', { a: '6" nail' }],
  ['{"a": ["x" "y"]}', { a: ['x', 'y'] }],
  ['{"a": "x" + "y"}', unclear],
  ['{"a": "x, "b": "y"}', unclear],
  ['{"a": "x" or "y"}', refused('invalid', 'ambiguous')],
  ['{"a": "x"; "b": "y"}', unclear],
])

rule('a string in backticks', Any, [
  ['{"a": `one\n"two" it\'s $5`, "b": [`x`, ``]}', { a: 'one\n"two" it\'s $5', b: ['x', ''] }],
  ['```json\n{"a": `x\\ny \\frac{1}{2}`\n}\n```', { a: 'x\ny \\frac{1}{2}' }],
  [`{"a": \`x \${y}\`}`, invalid],
  ['{"a": `run `ls` now`}', invalid],
  ['{"a": `use `,` here`}', invalid],
  ['{"a": `x\\`y`}', ambiguous],
  ['{"a": `"x"`}', invalid],
  ['{"a": `x` + `y`}', invalid],
  ['{"a": `x', truncated],
])

rule('quote tokens', Any, [
  ['{a:<|"|>say "hi", <b>}<|"|>,b:[<|"|><|"|>]}', { a: 'say "hi", <b>}', b: [''] }],
  [raw`{a:<|"|>C:\new\\x\<|"|>,<|"|>b c<|"|>:1}`, { a: 'C:\\new\\\\x\\', 'b c': 1 }],
  ['{"a": "<|\\"|>x<|\\"|>"}', { a: '<|"|>x<|"|>' }],
  ['{a:<|"|>x<|"|>y<|"|>}', invalid],
  ['{a:<|"|>x"}', truncated],
])

rule('one spare opening brace', Any, [
  ['{{"a": {"b": 1}}', { a: { b: 1 } }],
  ['```json\n{\n{"a": 1}\n```', { a: 1 }],
  ['{{"a": 1}, {"a": 2}', invalid],
  ['{{"a": 1}, "b": 2}', invalid],
  ['{{"a": {"b": 1}', truncated],
  ['{{"a": {{"b": 1}}', truncated],
  ['[{{"a": 1}', truncated],
  ['{{{"a": 1}', invalid],
])

const Grade = z.enum(['pass', 'not-sure'])
const Report = z.object({ grade: Grade, more: z.array(Grade), note: z.string(), any: z.any() })

rule('a bare word that is an enum member', Report.partial(), [
  ['{"grade": pass, "more": [not-sure, PASS]}', { grade: 'pass', more: ['not-sure', 'pass'] }],
  ['{"grade": passed}', invalid],
  ['{"grade": not pass}', invalid],
  ['{"grade": pass | not-sure}', invalid],
  ['{"note": pass}', invalid],
  ['{"any": [pass]}', invalid],
  ['{"grade": "pass", "other": pass}', invalid],
  ['{"grade": pass}', invalid, { mend: 'syntax' }],
  ['{"grade": pass', truncated],
])

const Graded = z.object({ grade: Grade })

rule('bare words in a row of items', z.array(Graded), [
  ['{"grade": pass}\n{"grade": not-sure}', [{ grade: 'pass' }, { grade: 'not-sure' }]],
  ['{"grade": pass, "by": Ann}\n{"grade": not-sure}', invalid],
])

rule('an item with a bare word is not left over', z.object({ all: z.array(Graded) }), [
  ['{"all": [{"grade": "pass"}]}\nAlso {"grade": great}', unclear],
])

rule('a reply that is one such word', Grade, [
  ['pass', 'pass'],
  ['<think>not-sure?</think>\nPass\n', 'pass'],
  ['```\nnot-sure\n```', 'not-sure'],
  ['pass?', noJson],
  ['pass or fail', noJson],
  ['Sorry', noJson],
  ['pass', truncated, { finishReason: 'length' }],
])

rule('no other reply of one word is an answer', z.string(), [['Sorry', noJson]])

rule('a well-formed string is never touched', Any, [
  ['{a: "{{x}}, ] // True ， \u00a0 “y”"}', { a: '{{x}}, ] // True ， \u00a0 “y”' }],
  ['{"a": "\ud83c"}', { a: '\ud83c' }],
  ['{a: "\ud83c"}', invalid],
])

rule('repeated keys, long integers and __proto__', Any, [
  ['{"a": [1], "a": [1.0]}', { a: [1] }],
  ['{"a": 1, a: 2}', ambiguous],
  ['[{"a": {"b": 1, "b": null}}]', ambiguous],
  ['[9007199254740992, 1e21]', [2 ** 53, 1e21]],
  ['[-9007199254740993]', invalid],
  ['[1e999]', invalid],
  ['{__proto__: {"a": 1}}', JSON.parse('{"__proto__": {"a": 1}}')],
])

const tooLarge = refused('too-large')
const nested = (depth) => '['.repeat(depth) + ']'.repeat(depth)

rule('limits', z.unknown(), [
  ['["é"]', ['é'], { limits: { maxBytes: 6 } }],
  ['["é"]', tooLarge, { limits: { maxBytes: 5 } }],
  [' '.repeat(16 * 2 ** 20 + 1), tooLarge],
  [nested(256), JSON.parse(nested(256))],
  [nested(257), tooLarge],
  [nested(3), tooLarge, { limits: { maxDepth: 2 } }],
  [nested(1024), JSON.parse(nested(1024)), { limits: { maxDepth: 1e6 } }],
  [nested(1025), tooLarge, { limits: { maxDepth: 1e6 } }],
  ['{"a":'.repeat(100_000), tooLarge],
])
