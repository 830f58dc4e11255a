import assert from 'node:assert/strict'
import { test } from 'node:test'
import { createOutputParser, outputInstructions, parseStructuredOutput, tool } from 'trueshape'
import * as z from 'zod'
import { scripted } from '../agent/support.mjs'
import { ambiguous, rule } from './table.mjs'

const { raw } = String
const Note = z.object({ a: z.string(), b: z.string().optional() })
const reply = (content) => `{"a": "${content}"}`

/** Rows in which every backslash stands for itself, but for `⏎`, which is written `\n`. */
const kept = (...contents) =>
  contents.map((text) => [reply(text.replaceAll('⏎', '\\n')), { a: text.replaceAll('⏎', '\n') }])
/** Rows of valid JSON that mean what JSON says. */
const untouched = (...contents) => contents.map((text) => [reply(text), JSON.parse(reply(text))])
const twoWays = (...contents) => contents.map((text) => [reply(text), ambiguous])

const KEPT = kept(
  raw`\frac{1}{2}`,
  raw`5 \times 3 = 15`,
  raw`2\times3, x \neq 0`,
  raw`12 \text{ cm}`,
  raw`\tan^2 x`,
  raw`$\tan x$ and $\rho$`,
  raw`It costs $5, and $x \to 0$.`,
  raw`It costs $5, and $(x \to 0)$.`,
  raw`$p \nmid a$, $\neg p$, $x \ne 0$, $y\ne1$`,
  raw`\( a \to b \)⏎next⏎⏎Then \[⏎\tan x⏎\]`,
  raw`\left( \theta \right)⏎1. \nabla f`,
  raw`a = b \ne c`,
  raw`BC\cdot AC + \frac{1}{2}⏎and \csc\theta`,
  // TeX shows only after the first command.
  raw`\tan x = \sqrt{3}`,
  raw`area\times height = \pi`,
  // Names that no list has.
  raw`$a \boxplus b \varkappa$⏎So \fbox{c} \oplus d`,
  raw`It costs \$5, or 10\%.⏎Next`,
  raw`\alpha⏎e.g. this⏎i) that`,
)

rule('a command keeps its backslash where the string shows TeX', Note, KEPT)

rule('rows, and backslashes that are doubled in places', Note, [
  ...kept(
    raw`\begin{pmatrix} 1 \\ 2\\3\\x\\-1 \end{pmatrix}`,
    raw`\begin{align*} a &= 1 \\⏎&= 2\\\frac{1}{2} \end{align*}`,
    raw`\[ a = 1 \\⏎b = 2 \]`,
    raw`\[ a = \pi \\ b = 2 \]`,
  ),
  [reply(raw`\(\\frac{1}{2} \times \\sqrt{2}\\)`), { a: raw`\(\frac{1}{2} \times \sqrt{2}\)` }],
  [
    reply(raw`\\begin{cases} 1 \\\\ 2 \cdot 3 \\end{cases}`),
    { a: raw`\begin{cases} 1 \\ 2 \cdot 3 \end{cases}` },
  ],
  [reply(raw`\\[\n\rho \nmid \\pi\n\tan x\n\\]`), { a: '\\[\n\\rho \\nmid \\pi\n\\tan x\n\\]' }],
  [reply(raw`$5, \\[ a \to b \\]`), { a: raw`$5, \[ a \to b \]` }],
  ...twoWays(
    raw`\\[ \\frac{c}{\\pi\nu} \\]`,
    raw`\\begin{pmatrix} 1 \\ 2 \cdot 3 \\end{pmatrix}`,
    raw`2 \times 3\\ \\text{cm}`,
    raw`\begin{cases} x\\ab \end{cases}`,
    raw`\begin{cases} x\\[2pt] y \end{cases}`,
  ),
])

rule(
  'what has two readings is refused',
  Note,
  twoWays(
    raw`$E = h\nu$`,
    raw`$c + d +\ne = 7$`,
    raw`\(\nu = 3\)`,
    raw`\[\ne^x = 2\]`,
    raw`$$\nu = 3$$`,
    raw`E = h\nu = hc/\lambda`,
    raw`\sqrt{2}\nmid = 4`,
    raw`\sqrt{2} \triplus 3`,
    raw`$\pi \nsuccsim 3$`,
    raw`\sqrt{2} is in C:\Users\new`,
    raw`C:\Users\times`,
    raw`\(\d+\)\bword\b`,
  ),
)

rule(
  'tabs, line breaks, paths and code in valid JSON are untouched',
  Note,
  untouched(
    raw`item\timestamp\nnext\text file`,
    raw`id\tto\ttag\n1\tau\top`,
    raw`C:\\temp\\beta\\frac\\new`,
    raw`Pay $5\ne.g. by card, or $6\nless tax`,
    raw`lo = 0\nmid = 1\neq = 2\ni = 3\nu = 4`,
    raw`if (/\\[/.test($a)) {\n\top = 1\n\ttry{ f($b, /\\]/) }`,
    raw`printf \"$a\tname\t$b\"; echo $$\ni=0`,
    raw`bom dia \ne boa noite`,
    raw`End of page\fThe next costs $5`,
    raw`$\\frac{1}{2} \\times 3$\nless than\n\tan apple`,
    raw`\\[\nu = \\sin x\n\\]\n$$\ne^x\n$$`,
    raw`\\begin{pmatrix} 1 \\\\ 2 \\end{pmatrix}`,
  ),
)

rule("one string's TeX bears on the others", Note, [
  [raw`{"a": "\sqrt{2}", "b": "\tau"}`, { a: raw`\sqrt{2}`, b: raw`\tau` }],
  [raw`{"a": "\sqrt{2}", "b": "one\ntwo"}`, { a: raw`\sqrt{2}`, b: 'one\ntwo' }],
  [raw`{"a": "\tau", "b": "\sqrt{2}"}`, ambiguous],
  [raw`{"a": "\sqrt{2}", "b": "C:\temp"}`, ambiguous],
  [raw`{"a": "\sqrt{2}", "b": "C:\new"}`, ambiguous],
])

rule('TeX in encoded JSON, and at each level of mending', Note, [
  [JSON.stringify(reply(raw`\frac{1}{2}`)), { a: raw`\frac{1}{2}` }],
  [raw`{\"a\": \"\frac{1}{2}\"}`, ambiguous],
  [reply(raw`\frac{1}{2}`), { a: raw`\frac{1}{2}` }, { mend: 'syntax' }],
  [reply(raw`\frac{1}{2}`), { a: '\frac{1}{2}' }, { mend: 'none' }],
  [reply(raw`$h\nu$`), { a: '$h\nu$' }, { mend: 'none' }],
])

test("a tool's arguments keep their TeX", async () => {
  const seen = []
  const note = tool({
    name: 'note',
    description: 'Notes.',
    inputSchema: Note,
    execute: (input) => seen.push(input),
  })
  const call = `<tool_call>{"name": "note", "arguments": ${reply(raw`2 \times 3`)}}</tool_call>`
  const native = { toolCalls: [{ toolName: 'note', input: reply(raw`\frac{1}{2}`) }] }
  await scripted([native, { text: call }, { text: 'Done.' }], { tools: [note] }).agent.run('Go.')
  assert.deepEqual(seen, [{ a: raw`\frac{1}{2}` }, { a: raw`2 \times 3` }])
})

test("a schema's own text is never read as TeX", () => {
  assert.ok(outputInstructions(Note.describe('$h\nu$ \times')).includes(raw`$h\nu$ \times`))
})

test('no draft shows an eaten command, and drafts go on after one', () => {
  for (const [text, { a }] of KEPT) {
    const parser = createOutputParser(Note)
    for (const character of `${text.slice(0, -2)} and so on`) {
      parser.push(character)
      assert.ok(`${a} and so on`.startsWith(parser.snapshot()?.a ?? ''), text)
    }
    assert.equal(parser.snapshot().a, `${a} and so on`)
  }
})

test('a refusal quotes the backslash and gives both cures', () => {
  const [{ message }] = parseStructuredOutput(reply(raw`$E = h\nu$`), Note).issues
  assert.match(message, /line break.*\\\\.*at: \\nu\$/)
})
