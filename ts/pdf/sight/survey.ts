// One pass over a file's drawing instructions. It costs far less than a picture or a tilted copy of each
// page, and shows which pages need neither.
import type { ParsedPage } from '@llamaindex/liteparse-wasm'
import { hasDamagedContent } from '../checksums.js'
import { joined } from '../filters.js'
import { fontsOf, type Glyphs } from '../fonts.js'
import { sum } from '../layout/word.js'
import {
  contentsOf,
  isForm,
  numbersOf,
  type PdfObject,
  type PdfObjects,
  PdfUpdate,
  pageNumbersOf,
  unpacked,
} from '../objects.js'
import { resourcesOf } from '../resources.js'
import { formOf, isFilledBy, isUnshown } from './appearances.js'
import { type Drawing, drawingOf, type ShownText } from './drawing.js'
import type { AppearanceOf } from './fields.js'
import type { Stroke } from './geometry.js'
import type { Mark, MarkIndex } from './marks.js'
import { type Overlay, overlaidOf } from './overlays.js'
import { eraseRepeats } from './repeats.js'
import { noRuns, type RunParts, type Runs, runPartsOf, runsOfPage } from './runs.js'
import { type Sketch, strokesOfPage } from './scribbles.js'

/** A page whose text is all dark and opaque, and neither clipped nor near a picture. */
export interface PlainPage {
  /** Whether a filled shape could hide text that it touches: it is painted later, or some text may have its colour. */
  hasLayers: boolean
  /** Whether it draws a slanted line, which may strike text out. */
  hasSlants: boolean
  /** How many characters it draws, without spaces, where its codes tell that. */
  characters: number | undefined
}

export interface Survey {
  isDamaged: boolean
  /** The file without the extra copies of its texts, if it has any. */
  withoutRepeats: Uint8Array | undefined
  /** For each page. Nothing for one that is not plain, or whose instructions cannot be read. */
  plainPages: (PlainPage | undefined)[]
  /** The runs of the page with an index. */
  runsAt: (index: number) => Runs
  /** The curves and slanted lines of a page, once it is turned upright from `turn`. */
  strokesOf: (page: ParsedPage, turn: number) => Stroke[]
  /** The numbers of such a page over which something is painted. */
  overlaidOn: (page: ParsedPage, turn: number, numbers: MarkIndex) => Map<Mark, Overlay[]>
  /** A copy of the file that does not paint some things. */
  without: (overlays: readonly Overlay[]) => Uint8Array | undefined
  appearanceOf: AppearanceOf
}

/** Out of 1. Lighter text may be hidden, or a watermark. */
const LIGHT = 0.7
const TRANSPARENCY = /\/ca\b(?!\s*1\b)|\/SMask(?!\s*\/None)|\/BM(?!\s*\/Normal)/
const NEW_LINE = Uint8Array.of(10)
const SPACE = 32
const PAINT_NOTHING = 'n'.charCodeAt(0)
/** The flags of an annotation that is not drawn. */
const HIDDEN = '/F 2'
/** Its number among the glyphs of most TrueType fonts. */
const SPACE_GLYPH = 3

export function surveyOf(bytes: Uint8Array, password: string | undefined): Survey {
  const update = new PdfUpdate(bytes, password)
  const { objects } = update
  const mayBeTransparent = [...objects.values()].some(
    ({ body, stream }) => !stream && TRANSPARENCY.test(body),
  )
  const plain = new Map<number, PlainPage | undefined>()
  const [namesOf, fontOf] = [resourcesOf(objects), fontsOf(objects)]
  const parts = new Map<number, RunParts>()
  const sketches = new Map<number, Sketch>()
  const opaque = new Set<number>()
  for (const [number, object] of objects) {
    const content = contentOf(object, objects)
    if (!content) {
      const isPartial =
        isForm(object) ||
        numbersOf(contentsOf(object.body, objects)).some((part) => objects.get(part)?.stream)
      if (isPartial) parts.set(number, [{ ...noRuns(), isPartial }])
      continue
    }
    const drawn = drawingOf(content)
    const hadRepeats = eraseRepeats(content, drawn.blocks)
    const drawing = hadRepeats ? drawingOf(content) : drawn
    const fonts = namesOf(object.body, 'Font')
    const glyphs = drawing.blocks.flat().map(({ font, bytes }) => fontOf(fonts.get(font))(bytes))
    const inserted = namesOf(object.body, 'XObject')
    parts.set(number, runPartsOf(drawing, glyphs, inserted))
    const forms = drawing.inserts.map(({ name, matrix }) => ({
      number: inserted.get(name) ?? -1,
      matrix,
    }))
    // Most pages paint nothing after their first text, and need not keep the place of each.
    const mayBeOverlaid =
      isForm(object) ||
      /\/Annots(?!\s*\[\s*\])/.test(object.body) ||
      drawing.layers.some(({ kind }, at, all) => kind !== 'text' && all[at - 1]?.kind === 'text') ||
      forms.length > 0
    const layers = mayBeOverlaid ? drawing.layers : []
    sketches.set(number, { strokes: drawing.strokes, forms, layers, names: inserted })
    const isSolid = isForm(object) && !(mayBeTransparent && drawing.effects.has('namedState'))
    if (isSolid && isFilledBy(drawing.ground, object.body, objects)) opaque.add(number)
    if (!hadRepeats) plain.set(number, plainPageOf(drawing, glyphs, mayBeTransparent))
    else setContent(update, number, content)
  }
  const pages = pageNumbersOf(update)
  return {
    isDamaged: hasDamagedContent(update.readable),
    withoutRepeats: update.copy(),
    plainPages: pages.map((number) => plain.get(number)),
    runsAt: (index) => runsOfPage(pages[index] ?? -1, parts),
    strokesOf: (page, turn) =>
      strokesOfPage(pages[page.pageNum - 1] ?? -1, sketches, objects, page, turn),
    overlaidOn: (page, turn, numbers) =>
      overlaidOf(pages[page.pageNum - 1] ?? -1, sketches, objects, page, turn, numbers),
    without: (overlays) => copyWithout(overlays, update),
    appearanceOf({ objectNumber = -1 }) {
      const widget = objects.get(objectNumber)?.body ?? ''
      if (isUnshown(widget)) return 'unshown'
      const form = formOf(widget, objects) ?? -1
      if (!sketches.has(form)) return undefined
      return { characters: runsOfPage(form, parts).characters, isOpaque: opaque.has(form) }
    },
  }
}

/** Whether the library gave as many characters as the page draws, and so dropped none that overlap. */
export function isAllRead({ textItems }: ParsedPage, plain: PlainPage | undefined): boolean {
  return (
    plain?.characters === sum(textItems, ({ text }) => text.replace(/\s/g, '').length) &&
    // The library gives no code for a space, so here that glyph is something else.
    !textItems.some(({ charCodes }) => charCodes?.includes(SPACE_GLYPH))
  )
}

function copyWithout(overlays: readonly Overlay[], update: PdfUpdate): Uint8Array | undefined {
  update.reset()
  const contents = new Map<number, Uint8Array>()
  for (const { object, span } of new Set(overlays)) {
    if (!span) {
      update.change(object, HIDDEN)
      continue
    }
    // A stream that is not compressed is a view of the caller's bytes.
    const content =
      contents.get(object) ??
      Uint8Array.from(contentOf(update.objects.get(object) as PdfObject, update.objects) ?? [])
    content.fill(SPACE, ...span).fill(PAINT_NOTHING, span[0], span[0] + 1)
    contents.set(object, content)
  }
  for (const [object, content] of contents) setContent(update, object, content)
  return update.copy()
}

function setContent(update: PdfUpdate, number: number, content: Uint8Array): void {
  if (isForm(update.objects.get(number) as PdfObject)) update.change(number, '/Filter []', content)
  else update.change(number, `/Contents ${update.addStream(content)}`)
}

/** The instructions of a form or a page. */
function contentOf(object: PdfObject, objects: PdfObjects): Uint8Array | undefined {
  if (isForm(object)) return unpacked(object)
  const streams = numbersOf(contentsOf(object.body, objects)).map((number) => {
    const stream = objects.get(number)
    return stream && unpacked(stream)
  })
  if (streams.length === 0 || !streams.every((stream) => !!stream)) return undefined
  return joined(streams.flatMap((stream) => [stream, NEW_LINE]))
}

function plainPageOf(
  { blocks, effects }: Drawing,
  glyphs: readonly Glyphs[],
  mayBeTransparent: boolean,
): PlainPage | undefined {
  if (effects.has('other') || (mayBeTransparent && effects.has('namedState'))) return undefined
  const texts = blocks.flat()
  if (!texts.every(({ lightness }) => lightness < LIGHT)) return undefined

  let [characters, reach] = [0, 0]
  for (const [at, text] of texts.entries()) {
    const own = glyphs[at] as Glyphs
    // A text with no move before it goes on from the end of the last one.
    const [last, { matrix }] = [texts[at - 1]?.matrix, text]
    reach = own.codes.length + (last?.[4] === matrix[4] && last[5] === matrix[5] ? reach : 0)
    if (!isInsideClip(text, reach)) return undefined
    characters += text.meaning !== undefined ? lengthOfMeaning(text.meaning) : charactersOf(own)
  }
  return {
    hasLayers:
      effects.has('fillAfterText') || texts.some(({ colour }) => colour !== texts[0]?.colour),
    hasSlants: effects.has('slant'),
    characters: Number.isNaN(characters) ? undefined : characters,
  }
}

/** `NaN` for a font that numbers its glyphs from 1, in which any of them may be the space. */
function charactersOf({ codes, isWide }: Glyphs): number {
  let count = 0
  for (let at = 0; at < codes.length; at++) {
    const code = codes.charCodeAt(at)
    if (!isWide && code < SPACE) return Number.NaN
    if (code !== (isWide ? SPACE_GLYPH : SPACE)) count++
  }
  return count
}

/** `NaN` unless it is a few plain letters, as that of a ligature is. */
function lengthOfMeaning(meaning: string): number {
  return /^[a-z]+$/.test(meaning) ? meaning.length : Number.NaN
}

/** Whether the middle of each glyph is inside the clip, even if each is a whole em wide. */
function isInsideClip(
  { matrix: [a, b, c, d, x, y], clip, glyphs }: ShownText,
  length: number,
): boolean {
  if (clip[0] === -Infinity) return true
  const gaps = (glyphs.match(/(?<=^| )-[\d.]+(?= |$)/g) ?? []).map((gap) => -Number(gap) / 1000)
  return [0.1, length - 0.7 + sum(gaps, (gap) => gap)].every((along) => {
    const [right, up] = [x + along * a + 0.35 * c, y + along * b + 0.35 * d]
    return right > clip[0] && up > clip[1] && right < clip[2] && up < clip[3]
  })
}
