// A coercion such as `z.coerce.number()` makes 0 of `""` and `null`. The core refuses what does not
// fit the JSON Schema, but a union or a pipe lets such values fit, so each coercion is checked here.

import type { Issue, Path } from '../data/issue.js'

/** The type that a coercion makes, with JavaScript's function of that name. */
export type Coercion = 'number' | 'bigint' | 'boolean' | 'string' | 'date'

/** What one schema of any library does with one value. */
export interface Intake<Node> {
  coercion?: Coercion | undefined
  /** The function of a transform that is handed the value. */
  transform?: unknown
  /** The schemas that are handed this same value. */
  inner?: Node[]
  /** Those that are handed it once an earlier stage of a pipe has asked for its type. */
  piped?: Node[]
  /** Whether only one of the inner schemas will give the result. */
  isChoice?: boolean
  /** Whether the user has a fallback for bad values, here and within. */
  isCaught?: boolean
  /** The keys that are judged even when they are missing. */
  keys?: Iterable<string | number>
  partAt?(key: string | number): Node | undefined
}

/** A part of a value that a coercion would misread. */
export interface Misreading extends Issue {
  value: unknown
  /** Whether another branch of a union may take the value instead. */
  isAvoidable: boolean
  /** The other coercions that may be handed the value, and would not misread it. */
  rivals: string[]
}

/** A schema, and what lies on the way to it. */
interface Approach<Node> {
  node: Node
  /** It is in a union, where another branch may take the value. */
  isAvoidable: boolean
  /** It is under a fallback, such as `.catch()`. */
  isCaught: boolean
  /** An earlier stage of a pipe asked for the value's type, as `z.string().pipe(…)` does. */
  isDeclared: boolean
}

/** As a transform, each of these is a coercion that checks nothing: `.transform(Number)`. */
export const CONVERTERS: ReadonlyMap<unknown, Coercion> = /* @__PURE__ */ new Map<
  unknown,
  Coercion
>([
  [Number, 'number'],
  [BigInt, 'bigint'],
  [Boolean, 'boolean'],
  [String, 'string'],
])

const DECIMAL = /^[+-]?(?=\.?\d)(\d*)(?:\.(\d*))?(?:e[+-]?\d+)?$/i

/** `1.234` is over a thousand in much of the world. */
const MAY_BE_GROUPED = /^[+-]?[1-9]\d{0,2}\.\d{3}$/

const ISO_DATE = /^(\d{4}-\d\d-\d\d)(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(Z|[+-]\d\d:?\d\d)?)?$/i

const WANTED: Record<Coercion, string> = {
  number: 'a plain number',
  bigint: 'an integer',
  boolean: 'true or false',
  string: 'a string',
  date: 'a real ISO 8601 date, such as "2030-01-31" or "2030-01-31T09:30:00Z"',
}

/** The values that each coercion reads rightly, or refuses by itself. */
const READS_RIGHTLY: Record<Coercion, (value: unknown, isDeclared: boolean) => boolean> = {
  number(value, isDeclared) {
    if (typeof value !== 'string') return typeof value === 'number' || isNotNumeric(value)
    const text = value.trim()
    return DECIMAL.test(text) ? isDeclared || !MAY_BE_GROUPED.test(text) : isNotNumeric(text)
  },
  bigint: (value) =>
    typeof value === 'number' ||
    isNotNumeric(value) ||
    (typeof value === 'string' && DECIMAL.test(value.trim())),
  // Where the schema asks for a string, an empty one is the only way to say false.
  boolean: (value, isDeclared) =>
    typeof value === 'string'
      ? /^\s*(true|1)\s*$/i.test(value) || (isDeclared && value === '')
      : typeof value === 'boolean' || value === 0 || value === 1,
  string: (value) => value !== undefined && typeof value !== 'object',
  date: (value, isDeclared) => value instanceof Date || isRealDate(value, isDeclared),
}

/** Finds the parts of `root` that a coercion within `schema` would misread. */
export function findMisreadings<Node>(
  schema: Node,
  root: unknown,
  intakeOf: (node: Node, value: unknown) => Intake<Node>,
): Misreading[] {
  const found: Misreading[] = []

  function visit(outer: Approach<Node>[], value: unknown, path: Path): void {
    const approaches: Approach<Node>[] = []
    // The branches of a recursive union share their parts, which must not be visited once for each.
    const add = (next: Approach<Node>) => {
      if (!approaches.some((known) => isSameApproach(known, next))) approaches.push(next)
    }
    outer.forEach(add)
    const containers: [Intake<Node>, Approach<Node>][] = []
    const coercions: { type: Coercion; message: string | undefined; isAvoidable: boolean }[] = []
    for (const approach of approaches) {
      const intake = intakeOf(approach.node, value)
      const type = intake.coercion ?? coercionBy(intake.transform, value)
      if (type) {
        const message = complaintOf(type, value, approach, !intake.coercion)
        coercions.push({ type, message, isAvoidable: approach.isAvoidable })
      }
      for (const node of intake.inner ?? [])
        add(onward(approach, intake, node, approach.isDeclared))
      for (const node of intake.piped ?? []) add(onward(approach, intake, node, true))
      if (intake.partAt) containers.push([intake, approach])
    }
    const misreads = (type: Coercion) => coercions.some((one) => one.type === type && one.message)
    for (const { message, isAvoidable } of coercions) {
      if (!message) continue
      const rivals = coercions.map(({ type }) => type).filter((type) => !misreads(type))
      found.push({ path, message, value, isAvoidable, rivals })
    }
    if (typeof value !== 'object' || value === null) return
    for (const key of keysOf(value, containers)) {
      const parts: Approach<Node>[] = []
      for (const [intake, approach] of containers) {
        const node = intake.partAt?.(key)
        if (node) parts.push(onward(approach, intake, node, false))
      }
      if (parts.length > 0) visit(parts, Reflect.get(value, key), [...path, key])
    }
  }

  visit([{ node: schema, isAvoidable: false, isCaught: false, isDeclared: false }], root, [])
  return found
}

/**
 * Whether the validator's `output` shows that another branch took the value: it is unchanged, empty,
 * or of a rival's type, as when `"12"` has become 12 in a union of a coerced number and date.
 */
export function wasAvoided({ path, value, rivals }: Misreading, output: unknown): boolean {
  let kept = output
  for (const key of path) {
    // A transform has moved the part, so nothing shows what became of it.
    if (!(key in Object(kept))) return value === undefined
    kept = Object(kept)[key]
  }
  if (rivals.includes(kept instanceof Date ? 'date' : typeof kept)) return true
  const isContainer = (part: unknown) => Object(part) === part && !(part instanceof Date)
  return kept == null || kept === value || (isContainer(kept) && isContainer(value))
}

/** The approach to `node`, which lies within a schema that was approached by `outer`. */
function onward<Node>(
  outer: Approach<Node>,
  intake: Intake<Node>,
  node: Node,
  isDeclared: boolean,
): Approach<Node> {
  const isAvoidable = outer.isAvoidable || intake.isChoice === true
  const isCaught = outer.isCaught || intake.isCaught === true
  return { node, isAvoidable, isCaught, isDeclared }
}

function keysOf(value: object, containers: [Intake<unknown>, unknown][]): Iterable<Path[number]> {
  if (Array.isArray(value)) return value.keys()
  const all = new Set<Path[number]>(Object.keys(value))
  for (const [{ keys = [] }] of containers) for (const key of keys) all.add(key)
  return all
}

function isSameApproach<Node>(a: Approach<Node>, b: Approach<Node>): boolean {
  return (
    a.node === b.node &&
    a.isAvoidable === b.isAvoidable &&
    a.isCaught === b.isCaught &&
    a.isDeclared === b.isDeclared
  )
}

/** The coercion that a transform makes of `value`, unless it has another common use there. */
function coercionBy(transform: unknown, value: unknown): Coercion | undefined {
  const type = CONVERTERS.get(transform)
  // `Boolean` also asks whether there is any text, and `BigInt` is how people read "0x1F".
  const text = typeof value === 'string' ? value.trim() : ''
  const isOtherUse = type === 'boolean' ? !/^(false|0)$/i.test(text) : /^0x[\da-f]+$/i.test(text)
  return isOtherUse ? undefined : type
}

/** Whether a bare `Number` gives `NaN` for a string, or a bare `BigInt` throws. */
function isUnreadable(coercion: Coercion, value: unknown): boolean {
  if (typeof value !== 'string') return false
  if (coercion === 'bigint') return !/^[+-]?\d+$/.test(value.trim())
  return coercion === 'number' && isNotNumeric(value)
}

/** What to tell the model, unless the coercion reads the value rightly or refuses it by itself. */
function complaintOf(
  coercion: Coercion,
  value: unknown,
  { isCaught, isDeclared }: Approach<unknown>,
  isBare: boolean,
): string | undefined {
  if (coercion === 'number' && typeof value === 'string' && losesDigits(value.trim())) {
    return 'This number is too large or too small to be read exactly'
  }
  // `BigInt(100000000000000000000000)` is 99999999999999991611392.
  if (coercion === 'bigint' && Number.isInteger(value) && !Number.isSafeInteger(value)) {
    return 'This integer is too large to be read exactly as a number: write its digits as a string'
  }
  // `z.number().pipe(z.coerce.date())` asks for a timestamp, so a number is no mistake there.
  const isMeant = isDeclared && value != null && typeof value !== 'string'
  const isRead =
    READS_RIGHTLY[coercion](value, isDeclared) && !(isBare && isUnreadable(coercion, value))
  if (isCaught || isMeant || isRead) return undefined
  const wanted = coercion === 'boolean' && isDeclared ? '"true", or "" for false' : WANTED[coercion]
  const received = value === undefined ? 'nothing' : JSON.stringify(value).slice(0, 40)
  return `Expected ${wanted}, received ${received}`
}

/** Whether `Number` would change a whole digit of `text`, or make it infinite or zero. */
function losesDigits(text: string): boolean {
  const [, whole = '', fraction = ''] = DECIMAL.exec(text) ?? []
  const digits = /[1-9](\d*[1-9])?/.exec(whole + fraction)?.[0]
  if (!digits) return false
  const size = Math.abs(Number(text))
  if (size === 0 || size === Infinity) return true
  if (size <= Number.MAX_SAFE_INTEGER) return false
  return !size
    .toExponential(Math.min(digits.length - 1, 100))
    .replace('.', '')
    .startsWith(digits)
}

/** Whether `Number` or `BigInt` refuses a value, as they do "many" or an object. */
function isNotNumeric(value: unknown): boolean {
  try {
    return Number.isNaN(Number(value))
  } catch {
    // `{"toString": 1}` makes it throw, and Zod 3 with it.
    return false
  }
}

function isRealDate(value: unknown, mayBeLocal: boolean): boolean {
  const [text, day, offset] = (typeof value === 'string' && ISO_DATE.exec(value)) || []
  if (!text || !day || !(text === day || offset || mayBeLocal)) return false
  // `Date` takes 30 February for a day in March.
  return new Date(day).toJSON()?.startsWith(day) === true
}
