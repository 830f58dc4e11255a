import { outputInstructions, parseStructuredOutput } from 'trueshape'
import { z } from 'zod'
import { checkSame, compare } from '../lib/measure.mjs'
import { duration, printTable, size, verdict } from '../lib/report.mjs'

/** Ten times the depth. Caches and garbage collection add to linear work; quadratic work is 100. */
const LIMIT = 20

const nest = (depth, inner, around) =>
  depth === 0 ? inner : around(nest(depth - 1, inner, around))

const Expression = z.lazy(() =>
  z.union([
    z.object({ n: z.number() }),
    ...['neg', 'abs', 'root'].map((op) => z.object({ op: z.literal(op), of: Expression })),
  ]),
)

function badLeaf(depth) {
  const text = JSON.stringify(nest(depth, { n: true }, (of) => ({ op: 'root', of })))
  const ours = () => parseStructuredOutput(text, Expression)
  checkSame('The union', ours().issues[0].path, [...Array(depth).fill('of'), 'n'])
  return { ours, zod: () => Expression.safeParse(JSON.parse(text)).error, bytes: text.length }
}

/** Each call builds its schema anew, since one is converted only once. */
function usedTwice(depth) {
  const build = () =>
    nest(depth, z.object({ n: z.number() }), (part) => z.object({ left: part, right: part }))
  const ours = () => outputInstructions(build())
  return {
    ours,
    zod: () => z.toJSONSchema(build(), { io: 'input', reused: 'ref' }),
    bytes: ours().length,
  }
}

/** Each branch has a key of its own. The second reply has a quoted number, to be mended. */
function taggedUnion(count) {
  const branch = (n) => z.object({ kind: z.literal(`k${n}`), [`size${n}`]: z.number() })
  const branches = Array.from({ length: count }, (_, n) => branch(n))
  const Rows = z.array(z.discriminatedUnion('kind', branches))
  const row = (n, size) => ({ kind: `k${n}`, [`size${n}`]: size })
  const rows = Array.from({ length: 500 }, (_, at) => row(Math.floor((at * count) / 500), at))
  const [valid, text] = [rows, rows.with(-1, row(0, '7'))].map((value) => JSON.stringify(value))
  const ours = () => [valid, text].map((reply) => parseStructuredOutput(reply, Rows).data)
  checkSame('The tagged union', ours(), [rows, rows.with(-1, row(0, 7))])
  const zod = () => [valid, text].map((reply) => Rows.safeParse(JSON.parse(reply)))
  return { ours, zod, bytes: text.length }
}

const CASES = [
  ['A recursive union with one bad leaf', 'reply', badLeaf, 11],
  ['An object used twice on each level', 'instructions', usedTwice, 16],
  ['500 rows of a tagged union, valid and then mended', 'reply', taggedUnion, 160],
]

export async function run() {
  const rows = []
  for (const [name, measured, build, depth] of CASES) {
    const [small, large] = [build(depth), build(depth * 10)]
    const times = await compare({
      small: small.ours,
      large: large.ours,
      zodSmall: small.zod,
      zodLarge: large.zod,
    })
    const growth = (from, to) => `${duration(from)} → ${duration(to)} (${(to / from).toFixed(1)}×)`
    rows.push([
      name,
      `${depth} → ${depth * 10}`,
      `${size(small.bytes)} → ${size(large.bytes)} of ${measured}`,
      growth(times.small, times.large),
      growth(times.zodSmall, times.zodLarge),
      verdict(times.large / times.small <= LIMIT && large.bytes / small.bytes <= LIMIT),
    ])
  }
  printTable(
    `Zod schemas at ten times the depth or branches (target: at most ${LIMIT}× the time and the size)`,
    ['Schema', 'Depth or branches', 'Size', 'Time', "Zod's own time", 'Result'],
    rows,
  )
}
