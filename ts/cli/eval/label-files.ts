// Which files may be a document's label, by their names.

import { existsSync, readdirSync, statSync } from 'node:fs'
import { basename, dirname, join, parse, resolve } from 'node:path'
import { addTo } from '../../data/lists.js'
import { InputError } from '../exit.js'
import { isAnswerEdited } from '../folder/corrections.js'
import { correctionNamed, keyOf, plainName } from '../folder/names.js'
import { ResultFolder } from '../folder/store.js'

/** A document that has been read. */
export interface FoundDocument {
  file: string
  /** A digest of its bytes. */
  content: string
}

/** The files that are named as a document's label. */
export interface LabelFiles {
  files: string[]
  /** The fingerprints that the document's text had when `trueshape extract` read these bytes. */
  sources?: string[]
  /** Whether a plain answer among them was made for other bytes under the same name. */
  isOutdated?: (digest: string) => boolean
}

/** Finds the label files of each document, and the corrections that belong to none. */
export function findLabelFiles(
  documents: FoundDocument[],
  folder: string | undefined,
  isSkipped: (file: string) => boolean,
): { byFile: Map<string, LabelFiles>; strays: string[] } {
  if (folder !== undefined && !(existsSync(folder) && statSync(folder).isDirectory())) {
    throw new InputError(`--labels ${folder} is not a folder.`)
  }
  const groups = new Map<string, FoundDocument[]>()
  for (const document of documents) addTo(groups, folder ?? dirname(document.file), document)
  const byFile = new Map<string, LabelFiles>()
  const strays: string[] = []
  for (const [path, group] of groups) {
    const find = ResultFolder.isAt(path) ? inResultFolder : inPlainFolder
    const { labels, all } = find(path, group, isSkipped)
    group.forEach(({ file }, at) => void byFile.set(file, labels[at] as LabelFiles))
    const used = new Set(labels.flatMap(({ files }) => files))
    for (const file of all) if (!used.has(file)) strays.push(file)
  }
  return { byFile, strays }
}

/** There `NAME.json` is the model's own answer, which is no label until a person has edited it. */
function inResultFolder(path: string, documents: FoundDocument[]) {
  const folder = new ResultFolder(path, { isReadOnly: true })
  const byWay = new Map(folder.known.map((known) => [known.file, known]))
  const byContent = new Map(folder.known.map((known) => [known.content, known]))
  const labels = documents.map(({ file, content }): LabelFiles => {
    const atItsPlace = byWay.get(folder.wayTo(file))
    const known =
      atItsPlace?.content === content ? atItsPlace : (byContent.get(content) ?? atItsPlace)
    if (!known) return { files: [] }
    const { name } = known
    const state = folder.read(name)
    const edited = isAnswerEdited(folder, name, state) ? [folder.fileOf(name, 'answer')] : []
    const isSameFile = state.content === content
    return {
      files: [...folder.correctionsOf(name), ...edited],
      sources: isSameFile ? state.sources : [],
      isOutdated: (digest) => !isSameFile || digest in state.earlier,
    }
  })
  return { labels, all: folder.strayCorrections() }
}

/** For `Invoice 12.pdf`: `Invoice 12.json`, `Invoice 12.pdf.json` or `Invoice-12.corrected.json`. */
function inPlainFolder(
  path: string,
  documents: FoundDocument[],
  isSkipped: (file: string) => boolean,
) {
  const byStem = new Map<string, string[]>()
  const corrections: string[] = []
  const ways = new Set(jsonFilesIn(path, documents))
  for (const way of ways) {
    const file = join(path, way)
    // `cp out/* labels` leaves `.trueshape` behind, and only its checkpoint shows a model's answer.
    if (isSkipped(file) || ways.has(way.replace(/json$/i, 'checkpoint.json'))) continue
    const corrected = correctionNamed(basename(way))?.stem
    if (corrected !== undefined) corrections.push(file)
    addTo(byStem, keyOf(join(dirname(way), corrected ?? parse(way).name)), file)
  }
  const labels = documents.map(({ file }): LabelFiles => {
    const { name, base } = parse(file)
    // With `--labels`, the label of `inbox/2024/a.pdf` may be `labels/2024/a.json`.
    for (const inner of innerFolders(file)) {
      const keys = new Set([base, name, plainName(name)].map((stem) => keyOf(join(inner, stem))))
      const files = [...keys].flatMap((key) => byStem.get(key) ?? [])
      // A correction stands in place of the answer that it corrects.
      const corrected = files.filter((each) => correctionNamed(basename(each)))
      if (files.length > 0) return { files: corrected.length > 0 ? corrected : files }
    }
    return { files: [] }
  })
  return { labels, all: corrections }
}

function jsonFilesIn(path: string, documents: FoundDocument[]): string[] {
  const isBeside = documents.every(({ file }) => resolve(dirname(file)) === resolve(path))
  const ways = readdirSync(path, { recursive: !isBeside, encoding: 'utf8' })
  return ways.filter((way) => /^[^.].*\.json$/is.test(basename(way))).sort()
}

/** The ends of a file's folder, longest first: `inbox/2024`, `2024`, and `.`. */
function innerFolders(file: string): string[] {
  const steps = dirname(file).split(/[\\/]/)
  return [...steps.map((_, at) => join(...steps.slice(at))), '.']
}
