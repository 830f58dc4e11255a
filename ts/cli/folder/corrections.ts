import { existsSync, readFileSync } from 'node:fs'
import { basename } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import {
  AgentError,
  type ParseFailure,
  parseStructuredOutputAsync,
  type StandardSchema,
} from 'trueshape'
import { findEvidence, type Review, readReview, type Source } from 'trueshape/extract'
import { jsonSchema } from 'trueshape/json-schema'
import { pathText } from '../../data/wording.js'
import { isContainer } from '../../output/values.js'
import { InputError, messageOf } from '../exit.js'
import { causeOf, textOf } from '../input.js'
import { correctionNamed, sha256 } from './names.js'
import type { DocumentState, ResultFolder } from './store.js'

const MAX_ISSUES = 3

/** A corrected answer: the file that a page saved, or a plain answer, which counts as signed off. */
export interface CorrectionFile {
  file: string
  digest: string
  /** The answer before the schema's transforms. */
  value: unknown
  review: Review | undefined
}

/** What a document's corrections come to. With `problems`, it stays out of the CSV. */
export interface Corrected {
  correction?: CorrectionFile & { output: unknown }
  problems: string[]
}

/** Takes an answer through the schema. It is a person's or was mended before, so nothing is changed. */
export function validated(text: string, schema: StandardSchema) {
  return parseStructuredOutputAsync(text, schema, { mend: 'none', limits: { maxBytes: Infinity } })
}

/** Whether `NAME.json` holds something else than what was written there. Its layout does not count. */
export function isAnswerEdited(folder: ResultFolder, name: string, state: DocumentState): boolean {
  const file = folder.fileOf(name, 'answer')
  if (!existsSync(file)) return false
  try {
    const value = JSON.parse(textOf(bytesOf(file), file))
    return !state.answer || !isDeepStrictEqual(value, JSON.parse(state.answer.text))
  } catch {
    return true
  }
}

/** The digest by which a correction is known again, wherever it is moved. */
export function digestOfFile(file: string): string {
  return sha256(bytesOf(file))
}

/** Finds the correction that counts for a document, and validates it. */
export async function correctedAnswer(
  folder: ResultFolder,
  name: string,
  state: DocumentState,
  schema: StandardSchema,
): Promise<Corrected> {
  const edited = isAnswerEdited(folder, name, state) ? [folder.fileOf(name, 'answer')] : []
  const current: CorrectionFile[] = []
  const [problems, outdated]: [string[], string[]] = [[], []]
  for (const file of [...folder.correctionsOf(name), ...edited]) {
    try {
      const correction = await readCorrection(file)
      const { digest, review } = correction
      const basis = review?.basis ?? state.earlier[digest] ?? state.basis
      const isOfThisText = !review || state.sources.includes(review.source)
      if (basis === state.basis && isOfThisText) current.push(correction)
      else if (isOfThisText || digest in state.earlier) outdated.push(file)
      else
        problems.push(
          `${file} is of another document, or of an earlier version of this one. Remove it.`,
        )
    } catch (error) {
      if (!(error instanceof InputError)) throw error
      problems.push(error.message)
    }
  }
  if (current.length === 0) {
    const why = 'was made before the file, the schema or the instructions changed'
    problems.push(
      ...outdated.map((file) => `${file} ${why}. Sign off the new answer, or remove it.`),
    )
    return { problems }
  }

  const correction = latestOf(current)
  if (!correction) {
    const files = current.map(({ file }) => file).join(' and ')
    return {
      problems: [...problems, `${files} differ, and nothing shows which is the latest. Keep one.`],
    }
  }
  const result = await validated(JSON.stringify(correction.value), schema)
  if (result.success) return { correction: { ...correction, output: result.data }, problems }
  return { problems: [...problems, invalid(correction.file, result)] }
}

/**
 * The other document that a plain answer was made for, if it has been put under a wrong name: most
 * of its values stand nowhere in `source`, and are in that document's answer.
 */
export function trueOwnerOf(
  value: unknown,
  source: Source,
  folder: ResultFolder,
  name: string,
): string | undefined {
  const evidence = findEvidence(value, source)
  const unplaced = evidence
    .filter(({ match }) => match === 'none')
    .map(({ path }) => path.reduce((parent, key) => Object(parent)[key], value))
  const isMost = (values: unknown[]) => values.length > evidence.length / 2
  if (!isMost(unplaced)) return undefined
  const owner = folder.known.find((other) => {
    const text = other.name === name ? undefined : folder.read(other.name).answer?.text
    const values = new Set(valuesIn(JSON.parse(text ?? 'null')))
    return isMost(unplaced.filter((each) => values.has(each)))
  })
  return owner && folder.pathOf(owner)
}

export function valuesIn(value: unknown): unknown[] {
  return isContainer(value) ? Object.values(value).flatMap(valuesIn) : [value]
}

export function invalid(
  file: string,
  { issues, error }: Pick<ParseFailure, 'issues' | 'error'>,
): string {
  const shown = issues
    .slice(0, MAX_ISSUES)
    .map(({ path, message }) => `${pathText(path)}: ${message}`)
  const more = issues.length > MAX_ISSUES ? ` (and ${issues.length - MAX_ISSUES} more)` : ''
  return `${file} is not valid. ${shown.join('; ') || error}${more}`
}

function bytesOf(file: string): Buffer {
  try {
    return readFileSync(file)
  } catch (error) {
    throw new InputError(`Cannot read ${file}: ${causeOf(error)}.`)
  }
}

export async function readCorrection(file: string): Promise<CorrectionFile> {
  const bytes = bytesOf(file)
  const text = textOf(bytes, file)
  try {
    const json = JSON.parse(text)
    // `JSON.parse` rounds a long integer and drops a repeated key, where the library refuses them.
    const exact = await validated(text, jsonSchema(true))
    if (!exact.success) throw new InputError(invalid(file, exact))
    const review = readReview(json)
    return { file, digest: sha256(bytes), value: review ? review.output : json, review }
  } catch (error) {
    if (error instanceof SyntaxError)
      throw new InputError(`${file} is not JSON: ${messageOf(error)}`)
    throw error instanceof AgentError ? new InputError(`${file}: ${error.message}`) : error
  }
}

/** Copying files changes their times, so only what they say and the numbers of downloads count. */
export function latestOf(corrections: CorrectionFile[]): CorrectionFile | undefined {
  const savedAt = ({ review }: CorrectionFile) => Date.parse(review?.savedAt ?? '')
  const download = ({ file }: CorrectionFile) => correctionNamed(basename(file))?.copy ?? Number.NaN
  const isOneKind = new Set(corrections.map(({ review }) => !review)).size === 1
  const rankings = isOneKind ? [savedAt, download] : []
  const rank = rankings.find((each) => !corrections.map(each).some(Number.isNaN)) ?? (() => 0)
  const top = Math.max(...corrections.map(rank))
  const [first, ...tied] = corrections.filter((correction) => rank(correction) === top)
  const saying = (each?: CorrectionFile) => [each?.value, each?.review?.signedOff ?? true]
  return tied.every((other) => isDeepStrictEqual(saying(other), saying(first))) ? first : undefined
}
