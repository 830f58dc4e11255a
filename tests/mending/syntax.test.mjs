import { jsonSchema } from 'trueshape/json-schema'
import * as z from 'zod'
import { ambiguous, invalid, refused, rule, truncated, unclear } from './table.mjs'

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
  [raw`{"a": "C:\temp"}`, { a: 'C:\temp' }],
  [raw`{"a": "\d\\d"}`, ambiguous],
  [raw`{"a": "\alpha + \beta"}`, ambiguous],
  [raw`{"a": "\frac12", "b": "\sqrt2"}`, ambiguous],
])

rule('inner quotes', Any, [
  ['{"a": "say "hi" now", "b": 1}', { a: 'say "hi" now', b: 1 }],
  ['{"a": "6" nail"}', { a: '6" nail' }],
  ['{"a": ["x" "y"]}', { a: ['x', 'y'] }],
  ['{"a": "x" + "y"}', unclear],
  ['{"a": "x, "b": "y"}', unclear],
  ['{"a": "x" or "y"}', refused('invalid', 'ambiguous')],
  ['{"a": "x"; "b": "y"}', unclear],
])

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
