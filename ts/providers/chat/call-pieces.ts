import { canonical } from '../../data/canonical.js'
import { isObject, type JsonObject, tryParse } from '../common/json.js'

/** The part of a tool call that came in one chunk of a stream. */
export interface CallPiece {
  text: string
  /** Its place among all the pieces of the reply. */
  arrival: number
  /** The chunk had the tool's name, as the first chunk of a call does. */
  named: boolean
  extra: JsonObject | undefined
}

/** Arguments, and the pieces that they came in. */
export interface JoinedArguments {
  text: string
  pieces: CallPiece[]
}

/**
 * How often to test in vain whether the text so far is a whole object. Each test parses all of it,
 * so an argument such as `"}{}{}{…"`, which prompts one at every piece, would take quadratic time.
 */
const MAX_FAILED_PARSES = 100

export function opensObject(text: string): boolean {
  return /^\s*\{/.test(text)
}

export function isEmptyObject(text: string): boolean {
  return /^\s*\{\s*\}\s*$/.test(text)
}

/**
 * The calls in the pieces that share an index, an id and a name. That is nearly always one call,
 * but servers also repeat it whole, send `{}` ahead of it, start it over, or give the next call
 * the same index, id and name.
 */
export function callsIn(pieces: CallPiece[], hasId: boolean): JoinedArguments[] {
  const together = join(pieces)
  if (isWhole(together.text)) return [together]
  const calls: JoinedArguments[] = []
  const seen = new Set<string>()
  for (const next of splitAtObjects(pieces)) {
    const last = calls.at(-1)
    const key = canonicalArguments(next.text)
    if (!last) calls.push(next)
    else if (seen.has(key) || isEmptyObject(next.text) || last.text.startsWith(next.text)) {
      absorb(last, next, last.text)
    } else if (isEmptyObject(last.text)) absorb(last, next, next.text)
    else if (next.pieces.some(({ named }) => named) && !(hasId && grows(last.text, next.text))) {
      calls.push(next)
    } else absorb(last, next, last.text + next.text)
    seen.add(key)
  }
  return calls
}

function absorb(call: JoinedArguments, more: JoinedArguments, text: string): void {
  call.text = text
  for (const piece of more.pieces) call.pieces.push(piece)
}

/**
 * Whether `later` is `earlier` with more added. `{"dir":"a"}` and then `{"dir":"a","days":3}` may be
 * two calls, or one call that was sent again as it grew. Joined, they are malformed arguments, so
 * the model is asked again and the tool does not run twice.
 */
function grows(earlier: string, later: string): boolean {
  return later.startsWith(earlier.slice(0, earlier.search(/[^\s"\]}][\s"\]}]*$/) + 1))
}

function isWhole(text: string): boolean {
  return isObject(tryParse(text))
}

/**
 * Splits the pieces wherever a new object opens after a whole one. A piece with no text, such as
 * one that holds only the name, belongs to the object after it.
 */
function splitAtObjects(pieces: CallPiece[]): JoinedArguments[] {
  const all: JoinedArguments[] = []
  let first = 0
  let lastWithText = -1
  let failedParses = 0
  for (const [at, { text }] of pieces.entries()) {
    const followsBrace = opensObject(text) && pieces[lastWithText]?.text.trimEnd().endsWith('}')
    if (followsBrace && failedParses < MAX_FAILED_PARSES) {
      const before = join(pieces.slice(first, lastWithText + 1))
      if (isWhole(before.text)) {
        all.push(before)
        first = lastWithText + 1
      } else failedParses++
    }
    if (text.trim()) lastWithText = at
  }
  return [...all, join(pieces.slice(first))]
}

/** Joins the pieces. After a restart, as in `{"port":"Ob`, `{"port":"Oban"}`, the last try counts. */
function join(pieces: CallPiece[]): JoinedArguments {
  const text = pieces.map((piece) => piece.text).join('')
  if (isWhole(text)) return { text, pieces }
  const starts: number[] = []
  let at = 0
  for (const piece of pieces) {
    const repeatsFrom = (start = 0) => text.startsWith(text.slice(start, at), at)
    if (opensObject(piece.text) && (repeatsFrom(starts.at(-1)) || repeatsFrom(0))) starts.push(at)
    at += piece.text.length
  }
  // In `{"a":`, `{"a":1}`, `}` the inner object only looks like a restart: from there on, the text
  // is not a whole object.
  const start = starts.slice(-MAX_FAILED_PARSES).findLast((each) => isWhole(text.slice(each)))
  return { text: text.slice(start), pieces }
}

/** A key to compare arguments by. Spacing, escapes and the order of keys do not affect it. */
export function canonicalArguments(text: string): string {
  if (!isWhole(text)) return text
  // Parsing would round long numbers, so they become strings. A prefix keeps `1` apart from `"1"`.
  const marked = text.replace(/"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g, (token) =>
    token.startsWith('"') ? `"s${token.slice(1)}` : `"n${token.replace(/\.0+$/, '')}"`,
  )
  return canonical(JSON.parse(marked))
}
