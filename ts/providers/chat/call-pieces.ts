import { canonical } from '../../data/canonical.js'
import { isObject, type JsonObject, tryParse } from '../common/json.js'

/** What one chunk of a stream said of a call. */
export interface CallPiece {
  text: string
  /** Its place among all the pieces of the reply. */
  arrival: number
  named: boolean
  extra: JsonObject | undefined
}

/** Arguments, and the pieces that they came in. */
export interface JoinedArguments {
  text: string
  pieces: CallPiece[]
}

/** Each look rereads the call, and a string such as `"}{}{}{…"` would ask for one at every piece. */
const MAX_VAIN_LOOKS = 100

export function opensObject(text: string): boolean {
  return /^\s*\{/.test(text)
}

export function isEmptyObject(text: string): boolean {
  return /^\s*\{\s*\}\s*$/.test(text)
}

/**
 * The calls in the pieces that share an index, an id and a name. That is nearly always one call,
 * but servers also repeat it whole, send `{}` ahead of it, start it over, or give the next call
 * the same marks.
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
 * `{"dir":"a"}` and then `{"dir":"a","days":3}` may be two calls, or two states of one. They are
 * left together, so that they are not run as two.
 */
function grows(earlier: string, later: string): boolean {
  return later.startsWith(earlier.slice(0, earlier.search(/[^\s"\]}][\s"\]}]*$/) + 1))
}

function isWhole(text: string): boolean {
  return isObject(tryParse(text))
}

/** Starts anew where an object follows a whole one. A piece with no text goes with what it leads. */
function splitAtObjects(pieces: CallPiece[]): JoinedArguments[] {
  const all: JoinedArguments[] = []
  let first = 0
  let lastWithText = -1
  let vainLooks = 0
  for (const [at, { text }] of pieces.entries()) {
    const followsBrace = opensObject(text) && pieces[lastWithText]?.text.trimEnd().endsWith('}')
    if (followsBrace && vainLooks < MAX_VAIN_LOOKS) {
      const before = join(pieces.slice(first, lastWithText + 1))
      if (isWhole(before.text)) {
        all.push(before)
        first = lastWithText + 1
      } else vainLooks++
    }
    if (text.trim()) lastWithText = at
  }
  return [...all, join(pieces.slice(first))]
}

/** What was written again from its start counts once, as in `{"port":"Ob`, `{"port":"Oban"}`. */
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
  // An inner object may begin as its parent does, but what follows it is not whole.
  const start = starts.slice(-MAX_VAIN_LOOKS).findLast((each) => isWhole(text.slice(each)))
  return { text: text.slice(start), pieces }
}

/** The same for the same value, however it is spaced, escaped or ordered. No digit is lost. */
export function canonicalArguments(text: string): string {
  if (!isWhole(text)) return text
  // Numbers become strings, and each string is marked as having been one or the other.
  const marked = text.replace(/"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g, (token) =>
    token.startsWith('"') ? `"s${token.slice(1)}` : `"n${token.replace(/\.0+$/, '')}"`,
  )
  return canonical(JSON.parse(marked))
}
