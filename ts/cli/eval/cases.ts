// From documents and label files to the cases that may be scored, and the reasons for the rest.

import type { StandardSchema } from 'trueshape'
import { findEvidence, type Source } from 'trueshape/extract'
import { addTo } from '../../data/lists.js'
import { fingerprintOf } from '../../extract/review.js'
import { pagesOf } from '../../extract/source.js'
import { readDocumentBytes, sourceOf } from '../document.js'
import { InputError, inCommandTerms, messageOf } from '../exit.js'
import { invalid, latestOf, readCorrection, validated } from '../folder/corrections.js'
import { sha256 } from '../folder/names.js'
import { type FoundDocument, findLabelFiles, type LabelFiles } from './label-files.js'

/** Fewer values than this may stand in another document by chance, as "refund" and "high" do. */
const FEWEST_FOREIGN_VALUES = 3
const MAX_SOUGHT_VALUES = 8

/** A document with its label. */
export interface LabelledDocument {
  name: string
  input: Source
  expected: unknown
  /** The label's file. */
  label: string
}

/** What a person should know of a file. */
export interface FileRemark {
  file: string
  /** `unlabelled` and `unusable` files are not scored, and a `suspect` one is. */
  kind: 'unlabelled' | 'unusable' | 'suspect'
  message: string
}

interface ReadDocument extends FoundDocument {
  source: Source
}

/** Reads the documents and their labels. Each file that is not scored gets a remark. */
export async function casesOf(
  files: string[],
  options: {
    labels?: string | undefined
    schema: StandardSchema
    isSkipped(file: string): boolean
  },
): Promise<{ cases: LabelledDocument[]; remarks: FileRemark[] }> {
  const remarks: FileRemark[] = []
  const documents: ReadDocument[] = []
  for (const file of files) {
    try {
      documents.push(await read(file))
    } catch (error) {
      remarks.push({ file, kind: 'unusable', message: inCommandTerms(messageOf(error)) })
    }
  }
  const { byFile, strays } = findLabelFiles(documents, options.labels, options.isSkipped)
  const claims = new Map<string, string[]>()
  for (const [file, found] of byFile) for (const label of found.files) addTo(claims, label, file)

  const cases: LabelledDocument[] = []
  const firstWithText = new Map<string, string>()
  for (const document of documents) {
    const { file, source } = document
    const remark = (kind: FileRemark['kind'], message: string) =>
      remarks.push({ file, kind, message })
    const found = byFile.get(file) as LabelFiles
    // A copy would count its case twice, and make the interval too narrow.
    const text = sha256(pagesOf(source).join(' ').replace(/\s+/g, ' ').trim())
    const first = firstWithText.get(text)
    if (first !== undefined) remark('unlabelled', `It is the same document as ${first}.`)
    else if (found.files.length === 0) remark('unlabelled', 'It has no label.')
    else {
      try {
        const label = await labelOf(document, found, options.schema)
        if (!label.review) {
          const other = claims.get(label.file)?.find((each) => each !== file)
          if (other) throw new InputError(`${label.file} may as well be the label of ${other}.`)
          const doubt = doubtAbout(label, document, documents)
          if (doubt) remark('suspect', doubt)
        }
        firstWithText.set(text, file)
        cases.push({ name: file, input: source, expected: label.value, label: label.file })
      } catch (error) {
        if (!(error instanceof InputError)) throw error
        remark('unusable', error.message)
      }
    }
  }
  for (const file of strays) {
    remarks.push({ file, kind: 'unlabelled', message: 'It is the label of none of the documents.' })
  }
  return { cases, remarks }
}

async function read(file: string): Promise<ReadDocument> {
  const bytes = await readDocumentBytes(file)
  const source = await sourceOf(bytes, file, { images: false })
  if (!pagesOf(source).some((page) => /\S/.test(page))) throw new InputError('It holds no text.')
  return { file, content: sha256(bytes), source }
}

/** The label that counts. A signed one holds for its text, whatever instructions it was made with. */
async function labelOf({ source }: ReadDocument, found: LabelFiles, schema: StandardSchema) {
  const all = await Promise.all(found.files.map(readCorrection))
  const sources = [fingerprintOf(source), ...(found.sources ?? [])]
  const own = all.filter(({ review, digest }) =>
    review ? sources.includes(review.source) : !found.isOutdated?.(digest),
  )
  const [first] = all
  if (first && own.length === 0) {
    throw new InputError(
      first.review
        ? `${first.file} is of another document, or of an earlier version of this one.`
        : `${first.file} was made before the file, the schema or the instructions changed, and does not say which text it is of. If it still holds, save it again with a change, such as a blank line.`,
    )
  }
  const label = latestOf(own)
  if (!label) {
    const files = own.map(({ file }) => file).join(' and ')
    throw new InputError(`${files} differ, and nothing shows which is the latest. Keep one.`)
  }
  if (label.review?.signedOff === false) throw new InputError(`${label.file} is not signed off.`)
  const result = await validated(JSON.stringify(label.value), schema)
  if (!result.success) throw new InputError(invalid(label.file, result))
  return label
}

/**
 * A plain answer does not say whose it is. It is refused if most of its values are not in its
 * document and are in another. If they are in none, it may be a summary, and is only suspect.
 */
function doubtAbout(
  { file, value }: { file: string; value: unknown },
  document: ReadDocument,
  documents: ReadDocument[],
): string | undefined {
  const unplacedIn = ({ source }: ReadDocument) => {
    const evidence = findEvidence(value, source)
    const unplaced = evidence.filter(({ match }) => match === 'none')
    const isMost = unplaced.length > evidence.length / 2
    return isMost
      ? unplaced.map(({ path }) => path.reduce((at, key) => Object(at)[key], value))
      : []
  }
  const foreign = unplacedIn(document)
  if (foreign.length === 0) return undefined
  if (foreign.length >= FEWEST_FOREIGN_VALUES) {
    const sought = foreign.slice(0, MAX_SOUGHT_VALUES).map(String)
    const hits = documents.map(
      ({ source }) =>
        sought.filter((text) => pagesOf(source).some((page) => page.includes(text))).length,
    )
    const owner = documents[hits.indexOf(hits.reduce((a, b) => Math.max(a, b)))]
    if (owner && unplacedIn(owner).length === 0) {
      throw new InputError(`${file} is of another document: it has the values of ${owner.file}.`)
    }
  }
  return `Most values of ${file} stand nowhere in it. Check that this is its label.`
}
