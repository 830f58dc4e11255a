import assert from 'node:assert/strict'
import { describe, test } from 'node:test'
import { findDoubts, findEvidence } from 'trueshape/extract'

const TALKS = 'Ash Birch Cedar Dale Elm Fir Gum Holly'
  .split(' ')
  .map((name, at) => ({ from: `${9 + at}:30`, title: `Talk on ${name}` }))
const UNTIL = TALKS.map((talk, at) => ({ ...talk, until: TALKS[at + 1]?.from ?? null }))
const SINCE = TALKS.map((talk, at) => ({ since: TALKS[at - 1]?.from ?? null, ...talk }))

const LAYOUTS = {
  'a table': ({ from, title }) => `${from}  ${title}`,
  prose: ({ from, title }) => `At ${from} there is a ${title}.`,
  'blocks of labels': ({ from, title }) => `Start: ${from}\nTitle: ${title}\n`,
}
const doubtsOf = (...given) => findDoubts(...given).map(({ kind, path }) => [kind, ...path])

for (const [name, layout] of Object.entries(LAYOUTS)) {
  describe(`in ${name}, a field that holds a neighbouring record's value`, () => {
    const source = `Programme\n\n${TALKS.map(layout).join('\n')}`

    test('raises no doubt', () => {
      assert.deepEqual([doubtsOf(UNTIL, source), doubtsOf(SINCE, source)], [[], []])
    })

    test('has the place that the value has in that record', () => {
      const evidence = findEvidence(UNTIL, source)
      const spansAt = (path) => evidence.find((it) => it.path.join() === path).spans
      const start = source.indexOf('12:30')
      assert.deepEqual(spansAt('2,until'), [[start, start + 5]])
      assert.deepEqual(spansAt('3,from'), [[start, start + 5]])
    })

    test('has a doubt where it holds the value of a record further on', () => {
      const rows = UNTIL.with(2, { ...UNTIL[2], until: '14:30' })
      assert.deepEqual(doubtsOf(rows, source), [['apart', 2, 'until']])
    })
  })
}

test("an end that is taken from the next row's start has a doubt if its own row prints another", () => {
  const source = TALKS.map(({ from, title }, at) => `${from}  ${10 + at}:15  ${title}`).join('\n')
  const expected = TALKS.slice(1).map((_, at) => ['apart', at, 'until'])
  assert.deepEqual(doubtsOf(UNTIL, source), expected)
})

test("an end that its row prints is placed there, though it is also the next row's start", () => {
  const rows = UNTIL.slice(0, -1)
  const source = rows.map(({ from, until, title }) => `${from}  ${until}  ${title}`).join('\n')
  const { spans } = findEvidence(rows, source).find(({ path }) => path.join() === '0,until')
  assert.deepEqual([spans, doubtsOf(rows, source)], [[[6, 11]], []])
})
