import { type } from 'arktype'
import * as v from 'valibot'
import * as z from 'zod'
import { ambiguous, invalid, noJson, refused, rule, unclear } from './table.mjs'

const Book = z.object({ title: z.string(), year: z.int() })
const book = { title: 'Fen', year: 1981 }
const BOOK = JSON.stringify(book)
const notTaken = refused('invalid', 'ambiguous', 'no-json', 'truncated')

rule('no item is lost to the wrapping of another', z.array(Book), [
  [BOOK, [book]],
  [`${BOOK}\n${BOOK}`, unclear],
  [`${BOOK},\n...`, unclear],
  [`${BOOK}]`, unclear],
  [`[... ${BOOK}]`, unclear],
  [`[{title": "Ash", "year": 2}, ${BOOK}]`, unclear],
  [`[{title "Ash", "year": 2}, ${BOOK}]`, unclear],
])

rule('no member is lost to an early closing bracket', z.unknown(), [
  ['{"a": "x"}\n"b": "y"', invalid],
  ['["a"], "b"', invalid],
  ["['aa']'bb','cc']", invalid],
  ['{"a": {"b": "x"}}"c": [1], "d": "y"}', invalid],
])

rule('a comment that admits an omission', z.array(z.string()), [
  ['["a",\n// items 2-9 …\n"z"]', invalid],
  ['["a",\n// 20 other rows\n"z"]', invalid],
  ['["a", "b" /* And so forth */]', invalid],
  ['["a", /* snip */ "z"]', invalid],
  ['["a", // first letter\n"z"]', ['a', 'z']],
])

rule('quotes, escapes and gaps that look like others', z.unknown(), [
  ['{"a": “Fen", "b": 1}', { a: 'Fen', b: 1 }],
  ['{"a": "27""}', { a: '27"' }],
  ["{'a': '\\xa0b'}", ambiguous],
  ['{"a": [1\u200b2]}', invalid],
  ['{"a": [1\u00ad2]}', invalid],
])

rule('templates, intervals and nested reasoning', Book, [
  [`Format: {"title": "<book title>", "year": "<release year>"}\n${BOOK}`, book],
  [`The range [0, 10) applies. ${BOOK}`, book],
  [`<think>a <think>b</think> ${BOOK} </think>`, noJson],
  [`\`\`\`thinking\n${BOOK}\n\`\`\`\nI cannot tell.`, noJson],
])

rule('a respelt key beside a null one', z.object({ a: z.string(), b: z.string().optional() }), [
  ['{"a": "x", "B": "y", "b": null}', ambiguous],
])

const Article = z.object({ title: z.string(), description: z.string() })
const described = Article.meta({ title: 'Article', description: 'A news article' })
const echo = z.toJSONSchema(described, { io: 'input' })

rule('an echo of the schema, however it is dressed', described, [
  [JSON.stringify({ schema: echo }), invalid],
  [JSON.stringify([echo]), invalid],
  [JSON.stringify({ ...echo, properties: { title: 'Real', description: 'Real' } }), invalid],
  ['Use the form {"title": "<the title>", "description": "<a summary>"}. Send the text.', notTaken],
])

rule('a list is no object for Valibot', v.object({ o: v.object({ a: v.optional(v.string()) }) }), [
  ['{"o": [{"a": "x"}]}', invalid],
])
rule('a list is no object for ArkType', type({ 'a?': 'number' }), [['[1]', notTaken]])
rule('a tuple drops no item', v.tuple([v.string(), v.number()]), [['["a", 1, 2]', invalid]])
rule('z.coerce.bigint() misreads nothing', z.object({ a: z.coerce.bigint() }), [
  ['{"a": "12"}', { a: 12n }],
  ['{"a": ""}', invalid],
  ['{"a": true}', invalid],
])

rule('numbers in a sentence are an answer only after a colon', z.array(z.number()), [
  ['Studies disagree [1, 2].', noJson],
  ['I cannot tell; scores lie in [0, 1].', noJson],
  ['I found [2, 3, 5] in the text.', noJson],
  ['The range [0, 10) applies: [4, 2]', [4, 2]],
  ['[1, 2] + [3]', invalid],
])

rule('digits that may belong to the number before them', z.record(z.string(), z.number()), [
  ['{"a": 1,000: 2}', invalid],
  ['{a: 12 30:45}', invalid],
  ['{"a": 7//2\n}', invalid],
  ['{"a": 1, 2024: 2}', { a: 1, 2024: 2 }],
])

rule('a report is no wrapper, and "none" is no item', z.array(z.string()), [
  ['{"error_messages": ["bad"]}', invalid],
  ['{"results": ["fine"]}', ['fine']],
  ['"None found"', invalid],
  ['"x | y"', invalid],
])

rule('a comment that only remarks', Book, [
  ['{"title": "Fen",\n// more detail below\n"year": 1981}', book],
  ['{"title": "Fen",\n// 3 more fields\n"year": 1981}', invalid],
  [`The "{" character opens it: ${BOOK}`, book],
  ['{"Title": "Fen", "TITLE": "Ash", "year": 1981}', ambiguous],
])

rule('a value in angle brackets is no template', z.object({ a: z.string() }), [
  ['```json\n{"a": "<not found>"}\n```', { a: '<not found>' }],
  ['Example {"a": "x"}. Yours: {"a": "<no name>"}', ambiguous],
])

rule('one item cut off by the token limit may be the first of several', z.array(Book), [
  [BOOK, invalid, { finishReason: 'length' }],
])
