import { toDataUrl } from '../../data/bytes.js'
import { toDisplayJson } from '../../data/json.js'
import { ConfigError } from '../../errors.js'
import { checkOptions, NAME, type Rules, TEXT } from '../../options/check-options.js'
import { digestOf } from '../checkpoint.js'
import { type PageLayout, round } from '../document.js'
import { type Doubt, findDoubts } from '../doubts.js'
import type { Evidence } from '../find-evidence.js'
import { fingerprintOf, type Review, readReview } from '../review.js'
import { documentOf, pagesOf, type Source } from '../source.js'
import { checkSize } from '../walk.js'
import { DOUBT_HEADINGS } from './doubt-headings.js'
import { markup } from './markup.js'
import type { PackedWord, PageData } from './page-data.js'
import { digestOfReview, editsOf } from './work/resume.js'

/** What an evidence page shows. */
export interface EvidencePageOptions {
  /** The source that the evidence was found in. A document is shown as its pages. */
  source: Source
  /** The extracted value. */
  output: unknown
  /** Where its values stand, as `findEvidence` gives it. */
  evidence: readonly Evidence[]
  /** What a person should look at, as `extract` gives it. The default is what `findDoubts` finds. */
  doubts?: readonly Doubt[] | undefined
  /** The page's heading, such as the document's name. */
  title?: string
  /** The page saves `NAME.corrected.json` and `NAME.csv`. The default is `title` without its extension. */
  name?: string | undefined
  /** The name of the model that gave the answer. */
  model?: string | undefined
  /** When the answer was made. The page shows its day, in UTC. */
  date?: Date | undefined
  /** An earlier review of this `output`, to go on from. */
  review?: Review | undefined
  /** Copied into the saved review, to tell what the answer rested on, such as a schema's version. */
  basis?: string | undefined
}

const RULES: Rules = {
  name: NAME,
  model: TEXT,
  basis: TEXT,
  date: [(date) => date instanceof Date && !Number.isNaN(date.getTime()), 'a valid Date'],
}

/**
 * One self-contained HTML page that shows a source beside the values taken from it, for a person to
 * check, correct and sign off. It holds the whole source, so share it as you would the document.
 *
 * @throws {ConfigError} If the source is not text, the evidence or a doubt points outside it, or the
 * review is of another source or answer.
 */
export function evidencePage(options: EvidencePageOptions): string {
  if (!Array.isArray(options?.evidence) || !options.evidence.every(isEvidence)) {
    throw new ConfigError(
      '`evidencePage` takes `{ source, output, evidence }`, where `evidence` is the list that `findEvidence` gives.',
    )
  }
  const { source, evidence, model, date, basis, title = 'Evidence' } = options
  const { name = nameFrom(String(title)), doubts = findDoubts(options.output, source) } = options
  // Other keys pass, so that a whole result can be spread into the options.
  checkOptions({ name, model, date, basis }, RULES, 'evidencePage()')
  if (!Array.isArray(doubts) || !doubts.every(isDoubt)) {
    throw new ConfigError('`doubts` must be the list that `extract` or `findDoubts` gives.')
  }
  const pages = pagesOf(source)
  for (const entry of [...evidence, ...doubts]) checkSpans(entry, pages)
  checkSize(options.output)

  const outputJson = toDisplayJson(options.output)
  const output: unknown = JSON.parse(outputJson)
  const fingerprint = fingerprintOf(source)
  const digests = [fingerprint, digestOf(outputJson), digestOf(JSON.stringify([name, basis]))]
  const data: PageData = {
    name,
    fingerprint,
    basis,
    storageKey: ['trueshape-work', ...digests].join(':'),
    pages,
    isPaged: typeof source !== 'string',
    layouts: documentOf(source)?.layouts.map(packed),
    output,
    evidence: evidence.map(({ path, match, spans }) => ({ path, match, spans })),
    doubts: doubts.map(({ kind, message, path, spans, value }) => {
      const other = value === undefined ? value : JSON.parse(toDisplayJson(value))
      return { kind, message, path, spans, value: other }
    }),
    review: options.review === undefined ? undefined : resumed(options.review, source, output),
  }
  return markup(String(title), [model, date?.toISOString().slice(0, 10)], data)
}

/** `March.pdf` gives `March`. */
function nameFrom(title: string): string {
  return title.replace(/\.[a-z]{2,4}$/i, '').trim() || 'Evidence'
}

function resumed(given: Review, source: Source, output: unknown): PageData['review'] {
  const review = readReview(given, source)
  if (!review) throw new ConfigError('`review` must be the JSON that an evidence page saved.')
  const edits = editsOf(review, output)
  if (!edits) {
    throw new ConfigError(
      'The changes of `review` do not lead from `output` to its own: it is of another answer, or was edited by hand. To show its answer, pass `review.output` as `output`, and no `review`.',
    )
  }
  return { digest: digestOfReview(review), edits }
}

function packed({ width, height, words, image }: PageLayout) {
  const packedWords = words.map(({ start, end, x, y, width, height, direction }): PackedWord => {
    const word: PackedWord = [start, end, round(x), round(y), round(width), round(height)]
    if (direction) word.push(direction)
    return word
  })
  const url = image && toDataUrl(image.mediaType, image.data)
  return { width, height, words: packedWords, image: url }
}

function checkSpans(entry: Evidence | Doubt, pages: readonly string[]): void {
  const isOfDoubt = 'kind' in entry
  for (const [start, end, page = 0] of entry.spans) {
    // The doubt about a page with no text has nothing to mark.
    const fits = start >= 0 && (start < end || (isOfDoubt && start === end))
    if (fits && end <= (pages[page]?.length ?? -1)) continue
    throw new ConfigError(
      `The ${isOfDoubt ? 'doubt about' : 'evidence for'} ${JSON.stringify(entry.path ?? [])} points outside \`source\`. Pass the source that it was found in.`,
    )
  }
}

function isEvidence(entry: Evidence | undefined): boolean {
  return (
    Array.isArray(entry?.path) &&
    ['exact', 'equivalent', 'none'].includes(entry.match) &&
    hasSpans(entry)
  )
}

function isDoubt(doubt: Doubt | undefined): boolean {
  return (
    Object.hasOwn(DOUBT_HEADINGS, String(doubt?.kind)) &&
    typeof doubt?.message === 'string' &&
    Array.isArray(doubt.path ?? []) &&
    hasSpans(doubt)
  )
}

function hasSpans({ spans }: Evidence | Doubt): boolean {
  return (
    Array.isArray(spans) &&
    spans.every((span) => Array.isArray(span) && span.every(Number.isInteger))
  )
}
