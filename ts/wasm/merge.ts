import * as wasm from '#wasm/core'
import type { Failure, Issue, Path } from '../data/issue.js'
import type { CompiledSchema } from './compiled-schema.js'
import { core } from './core.js'
import { writeInput } from './input.js'
import { type CoreSettings, MEND_NUMBERS } from './settings.js'
import { Tables } from './tables.js'

/** An answer, or the part of one that a reply holds. */
export interface Piece {
  /** Aligned, with its open brackets closed. */
  json: string
  /** How many brackets were open. */
  depth: number
  /** Whether the innermost of them is known to have another member. */
  promisesMore: boolean
}

/** A reply's one value, as far as it was finished. */
export interface ReplyDraft extends Piece {
  /** Whether the text ended inside it, and did not merely become unreadable. */
  isCut: boolean
  /** Its finished text in the reply. */
  written: string
  tables: Tables
}

/** Pieces made one. */
export interface Joined {
  json: string
  /** The way to where the last piece was cut, by its own indexes. */
  cut: Path
  /** For each bracket that was open before the last piece: how many items, or which keys, it repeats. */
  repeated: (number | string[])[]
  /** The JSON that a continuation is to start with, if one can follow. */
  opening: string | null
}

/** An answer with corrected items in their places. */
export interface PutBack {
  json: string
  /** Each item's path in the reply, and in the answer. */
  placements: [from: Path, to: Path][]
  /** Whether the reply is a whole answer by itself. */
  isWhole: boolean
}

/** Why a reply cannot become a part of the answer. */
export interface Unmerged extends Failure {
  addsNothing?: boolean
}

type FlawRecord = Issue & { isAmbiguous: boolean; addsNothing: boolean }

/** Reads a reply as far as it goes. There is no draft of one that holds no value, or several. */
export function readDraft(
  text: string,
  schema: CompiledSchema,
  { mend, hitTokenLimit, maxBytes, maxDepth }: CoreSettings,
): ReplyDraft | undefined {
  const record = core.call((exports) => {
    const { handle } = schema
    const length = writeInput(exports, text, maxBytes)
    if (length < 0) return undefined
    return wasm.readDraft(handle, length, MEND_NUMBERS[mend], maxDepth, hitTokenLimit)
  })
  core.trim()
  if (!record) return undefined
  const { candidate, ...cut } = record
  const { start, end, json, names, tables } = candidate
  const written = text.slice(start, end)
  return { ...cut, json: json ?? written, written, tables: new Tables(names, tables) }
}

/** A piece's JSON without the item that was being written. */
export function finishedPart({ json, depth }: Piece): string {
  return (depth > 1 && core.call(() => wasm.finishedPart(json, depth))) || json
}

/** Joins pieces in turn. With `reach`, only as much is given as a reply of that length can repeat. */
export function joinPieces(pieces: readonly Piece[], reach?: number): Joined | Unmerged {
  const list = pieces.map(({ json, depth, promisesMore }) => `[${json},${depth},${promisesMore}]`)
  return merged(() => wasm.joinPieces(`[${list}]`, reach))
}

/** The answer with only the items that have issues, unless one lies elsewhere or all are wrong. */
export function wrongItems(json: string, issues: Issue[]): string | undefined {
  const list = issuesText(issues)
  return core.call(() => wasm.wrongItems(json, list))
}

/** Puts the items of `reply` in the places of those that had issues. */
export function putBack(
  schema: CompiledSchema,
  { json, issues }: { json: string; issues: Issue[] },
  reply: string,
): PutBack | Unmerged {
  const list = issuesText(issues)
  return merged(() => wasm.putBack(schema.handle, json, list, reply))
}

/** The issue with a repair that has lost items which had none. */
export function findLoss(
  schema: CompiledSchema,
  { json, issues }: { json: string; issues: Issue[] },
  repaired: string,
): Issue | undefined {
  const list = issuesText(issues)
  const flaw = core.call(() => wasm.findLoss(schema.handle, json, list, repaired))
  core.trim()
  return flaw === undefined ? undefined : unmerged(JSON.parse(flaw)).issues[0]
}

/** The message that asks for the rest of an answer. `issues` are those of a refused try. */
export function continuationText(opening: string, issues: Issue[], answerTool?: string): string {
  const list = issuesText(issues)
  return core.call(() => wasm.continuationRequest(opening, list, answerTool))
}

/** The message that asks for the items in `excerpt`, corrected. */
export function itemsText(
  excerpt: string,
  issues: Issue[],
  answerTool?: string,
  fitsSchema = false,
): string {
  const list = issuesText(issues)
  return core.call(() => wasm.itemsRequest(excerpt, list, answerTool, fitsSchema))
}

/** The core gives nothing for JSON that nests too deeply to hold. */
function merged<Result extends object>(work: () => string | undefined): Result | Unmerged {
  const text = core.call(work)
  core.trim()
  if (text === undefined) return { reason: 'too-large', issues: [] }
  const result: Result | FlawRecord = JSON.parse(text)
  return 'message' in result ? unmerged(result) : result
}

function unmerged({ path, message, isAmbiguous, addsNothing }: FlawRecord): Unmerged {
  return { reason: isAmbiguous ? 'ambiguous' : 'invalid', issues: [{ path, message }], addsNothing }
}

/** Issues may come from the user's code, so a step that is no list index crosses as a key. */
function issuesText(issues: Issue[]): string {
  const plain = (step: unknown) => (step === Number(step) >>> 0 ? step : String(step))
  return JSON.stringify(issues.map(({ path, message }) => ({ path: path.map(plain), message })))
}
