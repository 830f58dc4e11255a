// From the text that a page has to the text that it shows, and the places where that is not sure.
import type { ParsedPage, TextItem } from '@llamaindex/liteparse-wasm'
import type { UnclearPlace } from '../../extract/document.js'
import { type Rectangle, RIGHT_TO_LEFT, runsOf } from '../layout/word.js'
import { drawnShareOf } from '../page-state.js'
import { DIAGONAL, MAX_TILT, turnOf } from '../page-words.js'
import { shuffledOf } from './collisions.js'
import { type AppearanceOf, shownFieldsOf } from './fields.js'
import type { Stroke } from './geometry.js'
import { beyondEdgeOf, camouflagedOf, hiddenOf, isRetyped, mayBeScan, patchesOf } from './hidden.js'
import {
  boxAround,
  fillsOf,
  holdsMiddleOf,
  type Mark,
  MarkIndex,
  marksOf,
  numbersAmong,
  tiltOf,
} from './marks.js'
import { changeOf, type Overlay } from './overlays.js'
import {
  hasDarkerInk,
  isHarmless,
  LEVEL,
  overprintsOf,
  placeInColumnOf,
  stampLinesOf,
} from './overprints.js'
import { droppedOf, piecesOf } from './pieces.js'
import type { PagePixels } from './pixels.js'
import { repeatedOf } from './repeats.js'
import type { Runs } from './runs.js'
import { scribbledOf, showsStrokes } from './scribbles.js'
import { drawnMinusesOf, isPartlyCamouflaged, lacksASign, mayCoverASign } from './signs.js'
import { slashedOf, slashesOf } from './slashes.js'
import { annotatedOf, crossedOf, type StruckPart, showsLine, struckPartOf } from './strikes.js'
import type { PlainPage } from './survey.js'

export interface ShownPage {
  page: ParsedPage
  unclear: UnclearPlace[]
}

/** Annotations that may be drawn over text. */
const COVERS = ['square', 'freetext', 'stamp', 'redact', 'ink', 'polygon', 'highlight']

const isLevel = ({ item }: Mark) => tiltOf(item) <= LEVEL

/** What the colours and shapes of a page suggest, and only its picture can settle. */
export function suspicionsOf(
  page: ParsedPage,
  tilted: ParsedPage | undefined,
  plain: PlainPage | undefined,
  strokes: readonly Stroke[],
  appearanceOf: AppearanceOf,
  overlaidAmong: (numbers: MarkIndex) => Map<Mark, Overlay[]>,
) {
  const level = page.textItems.filter((item) => tiltOf(item) <= MAX_TILT)
  const all = new MarkIndex(level.flatMap(marksOf))
  // The picture ends where the page does.
  const isOnPage = ({ x, y, width, height }: Mark) =>
    x >= 0 && y >= 0 && x + width <= page.width && y + height <= page.height
  const marks = all.all.every(isOnPage) ? all : new MarkIndex(all.all.filter(isOnPage))
  const fills = fillsOf(page)
  const pieces = new MarkIndex((tilted && piecesOf(tilted, page, all)?.filter(isOnPage)) ?? [])
  const camouflaged = camouflagedOf(page, marks, fills)
  const faint = new Set(camouflagedOf(page, pieces, fills))
  const dropped = droppedOf(
    pieces.all.filter((piece) => !faint.has(piece)),
    all,
  )
  const patches = patchesOf(marks, fills)
  const crossed = crossedOf(page, marks)
  const maySlant = !plain || plain.hasSlants || !!page.annotations?.length
  const slashes = maySlant ? slashesOf(page, marks) : []
  const allNumbers = numbersAmong(marks.all)
  const numbers = new MarkIndex(allNumbers.filter(isLevel))
  const scribbled = scribbledOf(strokes, numbers)
  // The library takes the slant of a made-up italic for a tilt, but its box is no taller.
  const overlays = overlaidAmong(
    new MarkIndex(allNumbers.filter((one) => isLevel(one) || one.height < 1.5 * one.size)),
  )
  const minuses = drawnMinusesOf(page, numbers)
  const inColumns = (mayBeScan(page) ? [] : oddOnesOf(marks.all)).flatMap((mark) => {
    const place = placeInColumnOf(mark, marks)
    return place ? { mark, place } : []
  })
  const covers = (page.annotations ?? []).filter(
    ({ subtype, rect }) => COVERS.includes(subtype) && rect && marks.touching(rect).length > 0,
  )
  const needsPicture =
    !plain ||
    camouflaged.length + patches.length + crossed.size + slashes.length + inColumns.length > 0 ||
    scribbled.size + minuses.size + overlays.size > 0 ||
    drawnShareOf(page) > 0 ||
    (plain.hasLayers && mayCoverASign(page, numbers)) ||
    (plain.hasLayers && fills.some((fill) => marks.touching(fill).length > 0)) ||
    (page.annotations ?? []).some(({ subtype }) => subtype !== 'link')
  return {
    page,
    all,
    marks,
    beyond: beyondEdgeOf(
      page,
      all.all.filter((mark) => !isOnPage(mark)),
    ),
    pieces,
    camouflaged,
    dropped,
    patches,
    crossed,
    slashes,
    numbers,
    scribbled,
    minuses,
    overlays,
    inColumns,
    covers,
    fields: shownFieldsOf(page, marks, appearanceOf),
    needsPicture,
  }
}

export type Suspicions = ReturnType<typeof suspicionsOf>

/**
 * Chromium writes a syllable of Thai or Hindi as one text for several glyphs, which then has no codes.
 * The library gives it the box of one of them, and so doubles, drops or moves it.
 */
function hasLooseSyllable({ text, charCodes }: TextItem): boolean {
  return /[\u0900-\u109f\u1780-\u17ff]/.test(text) && !!charCodes?.includes(0)
}

/** The first mark of each item that is not of the size and colour of most. */
function oddOnesOf(marks: readonly Mark[]): Mark[] {
  const keyOf = ({ colour, opacity, size }: Mark) =>
    colour + 2 ** 24 * Math.round(size + 99 * opacity)
  const counts = new Map<number, number>()
  for (const mark of marks) counts.set(keyOf(mark), (counts.get(keyOf(mark)) ?? 0) + 1)
  const [usual] = [...counts].sort((a, b) => b[1] - a[1])[0] ?? []
  return marks.filter((mark, at) => keyOf(mark) !== usual && marks[at - 1]?.item !== mark.item)
}

/** `bare` is the picture of the page without its overlays. */
export function shownPageOf(
  suspicions: Suspicions,
  pixels: PagePixels | undefined,
  bare: PagePixels | undefined,
  runs: Runs | undefined,
): ShownPage {
  const { page, marks, pieces, camouflaged, dropped, patches, crossed, inColumns, covers } =
    suspicions
  const { all, beyond, fields, numbers, scribbled, minuses, overlays } = suspicions
  const { formFields, covered, overlaid } = fields
  const unclear: UnclearPlace[] = []
  const doubt = (cause: UnclearPlace['cause'], boxes: readonly Rectangle[]) => {
    for (const { x, y, width, height } of boxes) unclear.push({ cause, x, y, width, height })
  }

  const { whole, partly } = pixels
    ? hiddenOf(page, marks.all, new Set(camouflaged), pixels)
    : { whole: [], partly: camouflaged }
  const hidden = new Set([...whole, ...covered, ...beyond.whole])
  const shown = hidden.size > 0 ? new MarkIndex(marks.all.filter((m) => !hidden.has(m))) : marks
  doubt('hidden', [...partly, ...beyond.partly])
  doubt('overprinted', overlaid)
  doubt(
    'covered',
    patches.filter((patch) => !pixels || isRetyped(patch, shown.touching(patch), pixels)),
  )
  for (const { subtype, rect, contents = '' } of covers) {
    if (subtype !== 'freetext' || !rect || !contents) continue
    const isOther = (mark: Mark) => /\d/.test(mark.text) && !contents.includes(mark.text)
    doubt('overprinted', marks.touching(rect).filter(isOther))
  }

  const struck = new Map<Mark, StruckPart>()
  const isWriting = (mark: Mark) => /[\p{L}\p{N}]/u.test(mark.item.text) && !hidden.has(mark)
  for (const [mark, line] of crossed) {
    if (!isWriting(mark) || (pixels && !showsLine(mark, line, pixels))) continue
    const part = struckPartOf(mark, line, runs)
    if (part === 'unsure') doubt('struck', [mark])
    else if (part) struck.set(mark, part)
  }
  const slashed = pixels ? suspicions.slashes.flatMap((slash) => slashedOf(slash, pixels)) : []
  for (const mark of [...annotatedOf(page, shown), ...slashed.filter(isWriting)]) {
    if (!struck.has(mark)) struck.set(mark, [0, mark.text.length])
  }
  doubt('struck', [...struck.keys()])

  if (!runs || runs.isPartial) doubt('unchecked', numbers.all)
  const settled = new Set([...hidden, ...partly, ...struck.keys()])
  // A scan's text is only near its ink, and a field draws its own.
  const mayLackSign = (number: Mark) =>
    isLevel(number) &&
    !mayBeScan(page) &&
    !page.formFields?.some(({ rect }) => rect && holdsMiddleOf(rect, number))
  for (const number of new Set([...numbers.all, ...overlays.keys()])) {
    if (!pixels || !suspicions.needsPicture) break
    if (marks.touching(number).some((mark) => settled.has(mark) && holdsMiddleOf(number, mark)))
      continue
    const [strokes, minus] = [scribbled.get(number), minuses.get(number)]
    const change = bare && overlays.has(number) && changeOf(number, pixels, bare)
    if (strokes && showsStrokes(number, strokes, pixels)) doubt('struck', [number])
    else if (minus && showsLine(number, minus, pixels)) doubt('dashed', [number])
    else if (change) doubt(change, [number])
    else if (
      mayLackSign(number) &&
      ((runs && isPartlyCamouflaged(number, runs, pixels)) || lacksASign(number, pixels))
    )
      doubt('hidden', [number])
  }

  const { stamps, clashes } = overprintsOf(shown, mayBeScan(page))
  for (const { mark, place } of inColumns) {
    if (hidden.has(mark)) continue
    if (place === 'between' || (pixels && hasDarkerInk(mark, pixels))) stamps.add(mark.item)
  }
  for (const item of page.textItems) if (turnOf(item) === DIAGONAL) stamps.add(item)
  const lines = stampLinesOf(stamps, page.textItems)
  doubt('overprinted', [...clashes, ...dropped, ...repeatedOf(shown)])
  // The boxes of OCR are rough, and may overlap.
  if (runs && !mayBeScan(page))
    doubt('overprinted', shuffledOf(shown.all, runs.characters, runs.collisions))
  doubt('stacked', page.textItems.filter(hasLooseSyllable))
  const level = lines.filter((line) => line.some((item) => tiltOf(item) <= LEVEL))
  doubt('overprinted', level.filter((line) => !isHarmless(line, marks, pieces)).map(boxAround))

  if (hidden.size + struck.size + lines.length === 0)
    return { page: { ...page, formFields }, unclear }
  const stamped = new Set(lines.flat())
  const changed = new Map<TextItem, Mark[]>()
  for (const mark of [...hidden, ...struck.keys()]) changed.set(mark.item, [])
  for (const mark of all.all) changed.get(mark.item)?.push(mark)
  const textItems = page.textItems.flatMap((item) => {
    const own = changed.get(item)
    return stamped.has(item) ? [] : own ? asShown(item, own, hidden, struck) : item
  })
  return {
    page: { ...page, formFields, textItems: [...textItems, ...lines.map(asStamp)] },
    unclear,
  }
}

/** An item without its hidden words, and with its struck ones between tildes, as in Markdown. */
function asShown(
  item: TextItem,
  own: Mark[],
  hidden: Set<Mark>,
  struck: Map<Mark, StruckPart>,
): TextItem[] {
  let end = 0
  const words = own.map((word) => {
    const start = item.text.indexOf(word.text, end)
    const space = start === end ? '' : ' '
    if (start >= 0) end = start + word.text.length
    const part = RIGHT_TO_LEFT.test(item.text) ? undefined : struck.get(word)
    return { word, space, part, isHidden: hidden.has(word) }
  })
  return runsOf(words, (a, b) => a.isHidden === b.isHidden).flatMap((run) => {
    if (run[0]?.isHidden) return []
    let text = ''
    const boxes = run.map(({ word, space, part }, at) => {
      const [last, next] = [run[at - 1], run[at + 1]]
      const followsStruck = !!last?.part && last.part[1] === last.word.text.length
      const written = part
        ? withTildes(word.text, part, followsStruck, next?.part?.[0] === 0)
        : word.text
      text += (at > 0 ? space : '') + written
      return { ...boxAround([word]), text: written }
    })
    return { ...item, ...boxAround(boxes), text, words: boxes, charCodes: [] }
  })
}

/** Struck words that follow each other share one pair of tildes. */
function withTildes(
  text: string,
  [start, end]: StruckPart,
  followsStruck: boolean,
  precedesStruck: boolean,
): string {
  const [before, after] = [text.slice(0, start), text.slice(end)]
  const opening = before ? `${before} ~~` : followsStruck ? '' : '~~'
  const closing = after ? `~~ ${after}` : precedesStruck ? '' : '~~'
  return opening + text.slice(start, end) + closing
}

/** One diagonal item, which is laid out after the rest of its page. */
function asStamp(line: TextItem[]): TextItem {
  // The boxes of steeper words overlap, and tell nothing of the spaces between them.
  const isSteep = line.some((item) => tiltOf(item) > 3 * LEVEL)
  const words = isSteep
    ? line.map((item) => [item])
    : runsOf(line.flatMap(marksOf), (a, b) => b.x - a.x - a.width < 0.1 * a.size)
  const text = words.map((word) => word.map((piece) => piece.text).join('')).join(' ')
  return { ...boxAround(line), text, rotation: DIAGONAL }
}
