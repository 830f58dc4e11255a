import { jsonSchema } from 'trueshape/json-schema'
import { checkSame, compare } from '../lib/measure.mjs'
import { probe } from '../lib/probe.mjs'
import { duration, printTable, size, verdict } from '../lib/report.mjs'

/** For ten times the size. Quadratic work is 100. */
const LIMIT = 20
/** About what a fresh instance takes. */
const ALLOWED_BYTES = 4e6
const KEYS = 4000

const keys = (count, prefix) => Array.from({ length: count }, (_, number) => prefix + number)
const objectOf = (names, value) => Object.fromEntries(names.map((name) => [name, value]))

const VALUES = [
  ['Every key is unknown', (count) => objectOf(keys(count, 'other'), 1), false],
  ['Every value is of a wrong type', (count) => objectOf(keys(count, 'key'), 'a'), false],
  ['Valid', (count) => objectOf(keys(count, 'key'), 1), true],
]

function judging(count, build, fits) {
  const required = keys(count, 'key')
  const schema = jsonSchema({ required, properties: objectOf(required, { type: 'number' }) })
  const value = build(count)
  const work = () => !schema['~standard'].validate(value).issues
  checkSame('The validator', work(), fits)
  return work
}

export async function run() {
  const times = []
  for (const [name, ...given] of VALUES) {
    const sizes = { small: judging(KEYS, ...given), large: judging(KEYS * 10, ...given) }
    const { small, large } = await compare(sizes)
    const growth = large / small
    times.push([
      name,
      duration(small),
      duration(large),
      `${growth.toFixed(1)}×`,
      verdict(growth <= LIMIT),
    ])
  }
  printTable(
    `\`jsonSchema()\` on an object of many required keys (target: at most ${LIMIT}× the time)`,
    ['Value', '4,000 keys', '40,000 keys', 'Growth', 'Result'],
    times,
  )

  const held = [
    ['A new `jsonSchema()` for each of 3,000 calls, never yielding', 'schemas', 3000],
    ['A malformed reply of 4 MB, after a streamed read', 'reply', 4e6],
  ].map(([name, kind, amount]) => {
    const bytes = [amount, amount * 10].map((each) => probe('held-memory', kind, each))
    return [name, ...bytes.map(size), verdict(bytes.every((each) => each <= ALLOWED_BYTES))]
  })
  printTable(
    `Memory still held afterwards (target: at most ${size(ALLOWED_BYTES)})`,
    ['Work', 'As stated', 'At ten times that', 'Result'],
    held,
  )
}
