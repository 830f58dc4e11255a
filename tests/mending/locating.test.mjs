import * as z from 'zod'
import { ambiguous, invalid, noJson, refused, rule, truncated, unclear } from './table.mjs'

const Line = z.object({ sku: z.string(), qty: z.number() })
const line = { sku: 'A', qty: 2 }
const LINE = JSON.stringify(line)
const OTHER = '{"sku": "B", "qty": 9}'
const fenced = (text) => `\`\`\`json\n${text}\n\`\`\``

rule('nothing in reasoning counts', Line, [
  [`<THINK>${OTHER}</Think>${LINE}`, line],
  [`<think>{"sku": "unclosed</think>\n${LINE}`, line],
  [`<think>a</think><think>${OTHER}</think>${LINE}`, line],
  [`<reasoning>${OTHER}</reasoning>\n${LINE}`, line],
  [`${LINE}\n<think>or ${OTHER}</think>`, line],
  [`${OTHER}, perhaps\n</think>\n${LINE}`, line],
  [`<think>${LINE}</think>`, noJson],
  [`<think>${LINE}</think> I cannot tell.`, noJson],
  [`<think>${LINE}`, truncated, { finishReason: 'length' }],
])

rule('what is no candidate is passed over', Line, [
  [`See [1] and [the list](https://example.com). ${LINE}`, line],
  [`Not {} or [], but ${LINE}`, line],
  [`{"sku": "<sku>", "qty": <number>} becomes ${LINE}`, line],
  [`You sent {"id": 4}, so: ${LINE}`, line],
  [`${fenced(JSON.stringify(z.toJSONSchema(Line)))}\n${fenced(LINE)}`, line],
  [`<answer>${LINE}</answer>`, line],
  ['Fill in {name} and [date].', noJson],
])

rule('a part of a candidate is never a candidate', Line, [
  [`{"a": ${LINE}, "b": oops}`, unclear],
  [`[${LINE}, ${OTHER}`, truncated],
  [`[${LINE}, ...]`, unclear],
  [`[${LINE}, {"sku": "B"}]`, unclear],
  [`{"wrong": ${LINE}, "right": null}`, unclear],
  [`${LINE}, "qty": 3}`, unclear],
])

rule('one distinct valid value is the answer', Line, [
  [`${LINE} that is, {qty: 2.0, sku: 'A'}`, line],
  [`${LINE}${OTHER}`, ambiguous],
  [`${fenced(LINE)}\nCorrection:\n${fenced(OTHER)}`, ambiguous],
  [`${fenced(LINE)}\nOr rather ${OTHER}`, ambiguous],
  [`For example ${LINE}. Yours: {"sku": "B"}`, invalid],
  [`For example ${LINE}. Yours: {"sku": "B", "qty": many}`, invalid],
  [`For example ${LINE}. Yours: {"SKU": "B"}`, invalid],
])

rule('a reply that ends inside a candidate is cut, even after a whole one', Line, [
  [`${LINE}\n{"sku": "B`, truncated],
  [`${LINE}\n{"sk`, truncated],
  [`${LINE}\nI chose this becau`, line, { finishReason: 'length' }],
  [`\`\`\`json\n${LINE}\n\``, line],
  [fenced('{"sku": "A", "qty": 2'), refused('truncated', 'invalid')],
])

rule('a scalar must fill the reply or a fence', z.number(), [
  ['42', 42],
  [`It is:\n${fenced('42')}`, 42],
  ['<think>41?</think> 42', 42],
  ['42', truncated, { finishReason: 'length' }],
  ['42 or 43', noJson],
  ['It is not 42', noJson],
  ['1,234', refused('no-json', 'invalid')],
])

rule('a citation is no list', z.array(z.number()), [
  ['[1]', [1]],
  ['As [1] shows, they are: [2, 3].', [2, 3]],
  ['No figures are given [2].', noJson],
  ['Returning [] would be wrong.', noJson],
  ['[1, 2]\n[3, 4]', ambiguous],
  ['[1, 2], 3]', unclear],
])
