import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { test } from 'node:test'
import { parseStructuredOutput } from 'trueshape'
import * as z from 'zod'

const read = (path) => readFileSync(new URL(`../../${path}`, import.meta.url), 'utf8')
const page = read('docs/mending.md')
const Item = new Function('z', `return ${page.match(/const Item = ([^`]+)/)[1]}`)(z)

function rowsUnder(heading) {
  const section = page.split(/^#+ /m).find((text) => text.startsWith(heading))
  return [...section.matchAll(/^\| `(.+?)` \| ``?(.+?)``? \| `?(.+?)`? \|$/gm)].map((row) => ({
    label: row[1],
    reply: row[2].replaceAll('\\|', '|').replace('↵', '\n').replace('⍽', '\u00a0'),
    value: row[3],
  }))
}

const syntax = rowsUnder('Syntax')
const alignment = rowsUnder('Alignment')

test('the manual has an example of every kind of fix', () => {
  const kinds = [...read('ts/data/fix.ts').matchAll(/\| '(.+)'/g)].map((match) => match[1])
  const ofCalls = page.match(/kinds of their own: (.+)/)[1].match(/(?<=`)[a-z-]+(?=`)/g)
  assert.deepEqual([...[...syntax, ...alignment].map(({ label }) => label), ...ofCalls], kinds)
})

for (const row of [...syntax, ...alignment]) {
  test(`the example of ${row.label}, at each level of mending`, () => {
    const schema = row.value.startsWith('[') ? z.array(Item) : Item
    for (const mend of ['all', 'syntax', 'none']) {
      const { data, fixes = [] } = parseStructuredOutput(row.reply, schema, { mend })
      const isAllowed = mend === 'all' || (mend === 'syntax' && syntax.includes(row))
      assert.deepEqual([...new Set(fixes.map(({ kind }) => kind))], isAllowed ? [row.label] : [])
      if (isAllowed) assert.deepEqual(data, JSON.parse(row.value))
      else assert.notDeepEqual(data, JSON.parse(row.value))
    }
  })
}

test('what the manual says is never mended is refused', () => {
  const rows = rowsUnder('What is never mended')
  assert.ok(rows.length > 0)
  for (const { label, reply } of rows) {
    assert.equal(parseStructuredOutput(reply, Item).reason, label, reply)
  }
})
