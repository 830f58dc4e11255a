import assert from 'node:assert/strict'
import { test } from 'node:test'
import fc from 'fast-check'
import { extract } from 'trueshape/extract'
import { z } from 'zod'
import { reader } from './scripted-reader.mjs'

const Row = z.object({ name: z.string(), city: z.string(), amount: z.number() })
const outputSchema = z.object({ rows: z.array(Row) })

const { PROPERTY_SEED = 16, PROPERTY_RUNS = 25 } = process.env
const SETTINGS = { seed: Number(PROPERTY_SEED), numRuns: Number(PROPERTY_RUNS), endOnFailure: true }

const LAYOUTS = {
  table: ({ name, city, amount }) => `| ${name} | ${city} | ${amount} |\n`,
  lines: ({ name, city, amount }) => `Name: ${name}\nCity: ${city}\nAmount: ${amount}\n`,
  paragraphs: ({ name, city, amount }) => `Name: ${name}\nCity: ${city}\nAmount: ${amount}\n\n`,
  oneLine: ({ name, city, amount }) => `${name} of ${city} paid ${amount}. `,
}
const RECORD = /(Ann|Bob|Cyd|Dee\d+)\b[^\d]{1,20}?(Oslo|Lima)[^\d]{1,20}(\d+)/g

/** Reads the records that begin in the passages which `takes` picks, to their ends. */
function rowReader(source, takes) {
  return reader((_, passages) => {
    const own = passages.findIndex(({ kind }) => kind !== 'context')
    const rows = []
    let text = ''
    const starts = passages.map((passage) => {
      const start = text.length
      // Passages that follow one another in the source read on, and others do not.
      const joined = `${text.slice(-300)} ${passage.text.slice(0, 300)}`.replace(/\s+/g, '')
      text += `${source.includes(joined) ? ' ' : ' 0 '}${passage.text}`
      return start
    })
    for (const { index, 0: whole, 1: name, 2: city, 3: amount } of text.matchAll(RECORD)) {
      const side = starts.findLastIndex((start) => start <= index) - own
      if (takes(side) && !/ 0\b/.test(whole)) rows.push({ name, city, amount: Number(amount) })
    }
    return { rows }
  })
}

const HABITS = {
  obedient: (side) => side === 0,
  greedy: () => true,
  looksBack: (side) => side <= 0,
  looksAhead: (side) => side >= 0,
}

const row = fc.record({
  name: fc.oneof(
    fc.constantFrom('Ann', 'Bob', 'Cyd'),
    fc.nat(999).map((n) => `Dee${n}`),
  ),
  city: fc.constantFrom('Oslo', 'Lima'),
  amount: fc.oneof(fc.constantFrom(5, 70), fc.integer({ min: 1, max: 99_999 })),
})
const runs = fc.array(fc.tuple(row, fc.constantFrom(1, 1, 1, 2, 3, 9)), {
  minLength: 1,
  maxLength: 60,
  size: 'max',
})

for (const [layout, write] of Object.entries(LAYOUTS)) {
  test(`${layout}: equal rows and rows at the seams come back once, in order`, async () => {
    const property = fc.asyncProperty(
      runs,
      fc.integer({ min: 40, max: 2500 }),
      fc.constantFrom(...Object.keys(HABITS)),
      fc.option(fc.integer({ min: 4, max: 40 })),
      async (runs, partSize, habit, linesOnPage) => {
        const rows = runs.flatMap(([row, times]) => Array(times).fill({ ...row }))
        const text = `Payments\n\n${rows.map(write).join('')}`
        const source = linesOnPage
          ? text.match(new RegExp(`(?:.*\n|.+$){1,${linesOnPage}}`, 'g'))
          : text
        const model = rowReader(text.replace(/\s+/g, ''), HABITS[habit])
        const result = await extract({ model, source, outputSchema, partSize })
        assert.deepEqual(result.output.rows, rows)
        assert.deepEqual(
          result.doubts.filter(({ kind }) => kind !== 'empty-page'),
          [],
        )
      },
    )
    await fc.assert(property, SETTINGS)
  })
}

test('equal records of several lines stay apart wherever a page ends', async () => {
  const equal = Array(4).fill({ name: 'Dee5', city: 'Oslo', amount: 70 })
  const rows = [
    { name: 'Bob', city: 'Lima', amount: 70 },
    ...equal,
    { name: 'Ann', city: 'Oslo', amount: 8 },
  ]
  const text = `Payments\n\n${rows.map(LAYOUTS.lines).join('')}`
  const model = rowReader(text.replace(/\s+/g, ''), HABITS.obedient)
  for (let lines = 1; lines < 20; lines++) {
    const source = text.match(new RegExp(`(?:.*\n){1,${lines}}`, 'g'))
    const { output } = await extract({ model, source, outputSchema, partSize: 41 })
    assert.deepEqual(output.rows, rows, `${lines} lines on a page`)
  }
})

test('equal rows under headings that they take a value from come back once', async () => {
  const Member = z.object({ team: z.string(), name: z.string(), amount: z.number() })
  const read = (takes) => (_, passages) => {
    const own = passages.findIndex(({ kind }) => kind !== 'context')
    let team
    return passages.flatMap(({ text }, index) =>
      [...text.matchAll(/^# (.*)|^\| (\w+) \| (\d+)/gm)].flatMap(([, heading, name, amount]) => {
        team = heading ?? team
        return name && takes(index - own) ? { team, name, amount: Number(amount) } : []
      }),
    )
  }
  const property = fc.asyncProperty(
    fc.array(fc.array(fc.tuple(row, fc.constantFrom(1, 2, 9)), { minLength: 1, maxLength: 8 }), {
      minLength: 1,
    }),
    fc.integer({ min: 20, max: 900 }),
    fc.constantFrom(...Object.keys(HABITS)),
    async (groups, partSize, habit) => {
      const teams = groups.map((runs, nth) =>
        runs.flatMap(([{ name, amount }, times]) =>
          Array(times).fill({ team: `Team ${'ABCDEFGHIJKL'[nth]}`, name, amount }),
        ),
      )
      const write = ({ name, amount }) => `| ${name} | ${amount} | as agreed last year |\n`
      const source = teams
        .map((rows) => `# ${rows[0].team}\n${rows.map(write).join('')}`)
        .join('\n')
      const model = reader(read(HABITS[habit]))
      const { output } = await extract({ model, source, outputSchema: z.array(Member), partSize })
      assert.deepEqual(output, teams.flat())
    },
  )
  await fc.assert(property, SETTINGS)
})
