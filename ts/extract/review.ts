import type { Path } from '../data/issue.js'
import { ConfigError } from '../errors.js'
import { field, isRecord } from '../options/check-options.js'
import { digestOf } from './checkpoint.js'
import { JoinedSource, type Source } from './source.js'

const FORMAT = 'trueshape-review'
const VERSION = 1

/** One difference between the answer that a page was given and the corrected one. */
export interface ReviewChange {
  kind: 'changed' | 'added' | 'deleted'
  /** For `added` it leads into the corrected answer, and otherwise into the given one. */
  path: Path
  /** What the given answer has there. */
  from?: unknown
  /** What the corrected answer has instead. */
  to?: unknown
}

/** The file that the evidence page saves: a corrected answer, as plain JSON. */
export interface Review {
  format: 'trueshape-review'
  version: 1
  /** A digest of the source, as in a checkpoint. */
  source: string
  /** Whether a person has vouched for `output` as it is here. */
  signedOff: boolean
  /** The corrected answer. No schema has checked it. */
  output: unknown
  changes: ReviewChange[]
  /** The records of `output` that were ticked. */
  ticked?: Path[]
  /** The page's names for doubts that were dealt with, so that a missing record is not added twice. */
  settled?: string[]
  /** The `basis` that its page was given. */
  basis?: string | undefined
  /** When it was saved, in ISO 8601, by the clock of the computer that saved it. */
  savedAt?: string
}

/** A review in today's format. */
export function reviewOf(content: Omit<Review, 'format' | 'version'>): Review {
  return { format: FORMAT, version: VERSION, ...content }
}

/** The name under which the review of the document `name` is saved and looked for. */
export function reviewFileName(name: string): string {
  return `${name}.corrected.json`
}

/** What a review of this source has as its `source`. */
export function fingerprintOf(source: Source): string {
  return digestOf(new JoinedSource(source).text)
}

/**
 * Reads the parsed JSON of a file that the evidence page saved. Gives `undefined` for any other
 * value, such as a plain answer.
 *
 * @throws {ConfigError} If the review is damaged, of a later version, or not of the given `source`.
 */
export function readReview(json: unknown, source?: Source): Review | undefined {
  if (!isRecord(json) || json.format !== FORMAT) return undefined
  const { version, changes, ticked = [], settled = [], basis = '', savedAt = '' } = json
  if (typeof version === 'number' && version > VERSION) {
    throw new ConfigError(
      `The review has version ${version}, and this release reads ${VERSION}. Upgrade trueshape.`,
    )
  }
  const isSound = {
    version: version === VERSION,
    source: typeof json.source === 'string',
    signedOff: typeof json.signedOff === 'boolean',
    output: json.output !== undefined,
    changes: Array.isArray(changes) && changes.every(isChange),
    ticked: Array.isArray(ticked) && ticked.every(isPath),
    settled: Array.isArray(settled) && settled.every((doubt) => typeof doubt === 'string'),
    basis: typeof basis === 'string',
    savedAt: typeof savedAt === 'string',
  }
  const damaged = Object.entries(isSound).find(([, is]) => !is)?.[0]
  if (damaged) {
    throw new ConfigError(
      `The review is damaged: its \`${damaged}\` is missing or wrong. Save it from its page again.`,
    )
  }
  if (source !== undefined && json.source !== fingerprintOf(source)) {
    throw new ConfigError(
      'The review is of another source, or the text of its source has changed since.',
    )
  }
  return json as unknown as Review
}

function isChange(change: unknown): boolean {
  const kind = field(change, 'kind')
  const hasValue = field(change, 'to') !== undefined
  return (
    isPath(field(change, 'path')) &&
    (kind === 'deleted' || ((kind === 'changed' || kind === 'added') && hasValue))
  )
}

function isPath(path: unknown): boolean {
  return (
    Array.isArray(path) && path.every((key) => typeof key === 'string' || Number.isInteger(key))
  )
}
