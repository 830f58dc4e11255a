// Whether an answer says which of its amounts go in and which go out, by signs or by another field.
import type { Path } from '../data/issue.js'
import { addTo } from '../data/lists.js'
import { valueAt } from '../output/values.js'
import type { FoundDoubt } from '../wasm/evidence-places.js'
import type { RawDoubt } from './doubts.js'
import type { PlacedRecord, Placing } from './placing.js'
import { isContainer } from './walk.js'

/** Fewer steps of a balance may be chance. */
const MIN_STEPS = 3
/** A record with more numbers is no row of a ledger. */
const MAX_NUMBERS = 12

/**
 * Judges the fields in which the core found amounts of both directions with one sign. Gives a doubt
 * for each whose directions are lost, and the amounts of the others, which need no sign.
 */
export function lostDirections(
  { doubts, records }: Placing,
  answer: unknown,
  takesNoSign: (path: Path) => boolean,
): { lost: RawDoubt[]; unsigned: FoundDoubt[] } {
  const recordOf = ({ record }: FoundDoubt) => records[record] as PlacedRecord
  const fields = new Map<string, FoundDoubt[]>()
  for (const doubt of doubts) {
    const { parent, values } = recordOf(doubt)
    const hasSide = doubt.kind === 'oneSide' || doubt.kind === 'otherSide'
    if (hasSide) addTo(fields, `${parent} ${values[doubt.value]?.field}`, doubt)
  }
  const lost: RawDoubt[] = []
  const unsigned = [...fields.values()].flatMap((amounts) => {
    const first = amounts[0] as FoundDoubt
    const { path, values } = recordOf(first)
    const rows = amounts.map((doubt) => ({
      side: doubt.kind,
      cells: new Map(cellsOf(valueAt(answer, recordOf(doubt).path))),
    }))
    if (takesNoSign(values[first.value]?.path ?? path) || hasFieldForSide(rows)) return amounts
    const other = amounts.find(({ kind }) => kind !== first.kind) as FoundDoubt
    lost.push({
      kind: 'sign',
      message:
        'The source has amounts that go in and amounts that go out, but here all have one sign, and no other field tells them apart.',
      path: path.slice(0, -1),
      ranges: [...first.ranges, ...other.ranges],
    })
    return []
  })
  return { lost, unsigned }
}

function cellsOf(value: unknown, name = ''): [name: string, value: unknown][] {
  if (!isContainer(value)) return [[name, value instanceof Date ? value.toJSON() : value]]
  const members = name && Array.isArray(value) ? [] : Object.entries(value)
  return members.flatMap(([key, member]) => cellsOf(member, `${name}.${key}`))
}

/**
 * Whether some field parts the rows as their sides do: `type`, `isCredit`, or a `debit` that one side
 * leaves empty. A payee does so only by chance, so the field's values must repeat.
 */
function hasFieldForSide(rows: { side: string; cells: Map<string, unknown> }[]): boolean {
  const signOf = (value: unknown) => Math.sign(Number(value ?? 0))
  const parts = (name: string, read: (value: unknown) => unknown) => {
    const sides = new Map<unknown, string>()
    for (const { side, cells } of rows) {
      const value = read(cells.get(name))
      if ((sides.get(value) ?? side) !== side) return false
      sides.set(value, side)
    }
    const hasDigit = () => [...sides.keys()].some((value) => /\d/.test(String(value)))
    return sides.size === 2 || (sides.size * 2 <= rows.length && !hasDigit())
  }
  const ofEachSide = new Map(rows.map(({ side, cells }) => [side, cells]))
  const names = [...ofEachSide.values()].flatMap((cells) => [...cells.keys()])
  return names.some((name) => parts(name, (value) => value ?? null) || parts(name, signOf))
}

/** A doubt for each list in which one field is a running balance that another's signs all go against. */
export function reversedSigns({ records }: Placing): RawDoubt[] {
  const lists = new Map<string, PlacedRecord[]>()
  for (const record of records) {
    if (record.isItem) addTo(lists, `${record.parent} ${record.list}`, record)
  }
  return [...lists.values()].flatMap((list): RawDoubt[] => {
    const rows = list.map(({ values }) => {
      const numbers = values.map(({ field, text }) => [field, Number(text || Number.NaN)] as const)
      return new Map(numbers.filter(([, number]) => Number.isFinite(number)))
    })
    const [{ path, range }, fields] = [list[0] as PlacedRecord, [...(rows[0]?.keys() ?? [])]]
    if (fields.length > MAX_NUMBERS) return []
    const columns = fields.map((field) => rows.map((row) => row.get(field) ?? Number.NaN))
    const signed = columns.filter((all) => all.some((it) => it < 0) && all.some((it) => it > 0))
    const isReversed = (amounts: number[]) => {
      // The newest row may come first.
      const leadsTo = (sign: number) => (balances: number[]) =>
        [-1, 1].some((step) => {
          const fitting = amounts.filter((amount, at) => {
            const change = Number(balances[at]) - Number(balances[at + step])
            return amount !== 0 && Math.abs(change - sign * amount) < 1e-4
          })
          return fitting.length >= Math.max(MIN_STEPS, amounts.length * 0.75 - 1)
        })
      const others = columns.filter((column) => column !== amounts)
      return others.some(leadsTo(-1)) && !others.some(leadsTo(1))
    }
    if (!signed.some(isReversed)) return []
    const message =
      "The answer's balance falls with its positive amounts and rises with its negative ones. Unless that balance is a debt, every sign is reversed."
    return [{ kind: 'sign', message, path: path.slice(0, -1), ranges: range ? [range] : [] }]
  })
}
