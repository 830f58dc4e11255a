// One pass over a file's drawing instructions. It costs far less than a picture or a tilted copy of each
// page, and shows which pages need neither.
import type { ParsedPage } from '@llamaindex/liteparse-wasm'
import { sum } from '../layout/word.js'
import {
  contentsOf,
  joined,
  numbersOf,
  type PdfObjects,
  PdfUpdate,
  pageNumbersOf,
  unpacked,
} from '../objects.js'
import { type Drawing, drawingOf, type ShownText } from './drawing.js'
import { eraseRepeats } from './repeats.js'

/** A page whose text is all dark and opaque, and neither clipped nor near a picture. */
export interface PlainPage {
  /** Whether a filled shape could hide text that it touches: it is painted later, or some text may have its colour. */
  hasLayers: boolean
  /** How many characters it draws, without spaces, where its codes tell that. */
  characters: number | undefined
}

export interface Survey {
  /** The file without the extra copies of its texts, if it has any. */
  withoutRepeats: Uint8Array | undefined
  /** For each page. Nothing for one that is not plain, or whose instructions cannot be read. */
  plainPages: (PlainPage | undefined)[]
}

/** Out of 1. Lighter text may be hidden, or a watermark. */
const LIGHT = 0.7
const TRANSPARENCY = /\/ca\b(?!\s*1\b)|\/SMask(?!\s*\/None)|\/BM(?!\s*\/Normal)/
const NEW_LINE = Uint8Array.of(10)
const SPACE = 32
/** Its number among the glyphs of most TrueType fonts. */
const SPACE_GLYPH = 3

export function surveyOf(bytes: Uint8Array): Survey {
  const update = new PdfUpdate(bytes)
  const { objects } = update
  const mayBeTransparent = [...objects.values()].some(
    ({ body, stream }) => !stream && TRANSPARENCY.test(body),
  )
  const plain = new Map<number, PlainPage | undefined>()
  for (const [number, object] of objects) {
    const isForm = /\/Subtype\s*\/Form\b/.test(object.body)
    const content = isForm ? unpacked(object) : pageContentOf(object.body, objects)
    if (!content) continue
    const drawing = drawingOf(content)
    if (!eraseRepeats(content, drawing.blocks)) {
      plain.set(number, plainPageOf(drawing, mayBeTransparent))
    } else if (isForm) update.change(number, `/Filter [] /Length ${content.length}`, content)
    else update.change(number, `/Contents ${update.addStream(content)}`)
  }
  const plainPages = pageNumbersOf(update).map((number) => plain.get(number))
  return { withoutRepeats: update.copy(), plainPages }
}

/** Whether the library gave as many characters as the page draws, and so dropped none that overlap. */
export function isAllRead({ textItems }: ParsedPage, plain: PlainPage | undefined): boolean {
  return (
    plain?.characters === sum(textItems, ({ text }) => text.replace(/\s/g, '').length) &&
    // The library gives no code for a space, so here that glyph is something else.
    !textItems.some(({ charCodes }) => charCodes?.includes(SPACE_GLYPH))
  )
}

function pageContentOf(body: string, objects: PdfObjects): Uint8Array | undefined {
  const streams = numbersOf(contentsOf(body, objects)).map((number) => {
    const stream = objects.get(number)
    return stream && unpacked(stream)
  })
  if (streams.length === 0 || !streams.every((stream) => !!stream)) return undefined
  return joined(streams.flatMap((stream) => [stream, NEW_LINE]))
}

function plainPageOf(
  { blocks, effects }: Drawing,
  mayBeTransparent: boolean,
): PlainPage | undefined {
  if (effects.has('other') || (mayBeTransparent && effects.has('namedState'))) return undefined
  const texts = blocks.flat()
  if (!texts.every(({ lightness }) => lightness < LIGHT)) return undefined

  const strings = texts.map(({ glyphs }) => bytesOf(glyphs))
  // Only a font with codes of two bytes has use for the byte 0.
  const wide = new Set(texts.flatMap(({ font }, at) => (strings[at]?.includes('\0') ? font : [])))
  let [characters, reach] = [0, 0]
  for (const [at, text] of texts.entries()) {
    const [string, isWide] = [strings[at] as string, wide.has(text.font)]
    const length = isWide ? string.length / 2 : string.length
    // A text with no move before it goes on from the end of the last one.
    const [last, { matrix }] = [texts[at - 1]?.matrix, text]
    reach = length + (last?.[4] === matrix[4] && last[5] === matrix[5] ? reach : 0)
    if (!isInsideClip(text, reach)) return undefined
    characters += text.meaning ? lengthOfMeaning(text.meaning) : charactersOf(string, isWide)
  }
  return {
    hasLayers:
      effects.has('fillAfterText') || texts.some(({ colour }) => colour !== texts[0]?.colour),
    characters: Number.isNaN(characters) ? undefined : characters,
  }
}

/** The bytes of the strings among some operands. An escaped letter, as in `\n`, is left as that letter. */
function bytesOf(operands: string): string {
  const strings = operands.match(/\((?:\\[\s\S]|[^\\()]|\([^()]*\))*\)|<[^>]*>/g) ?? []
  const byteOf = (digits: string, base: number) =>
    String.fromCharCode(Number.parseInt(digits, base))
  return strings
    .map((string) =>
      string[0] === '<'
        ? string.replace(/\W/g, '').replace(/../g, (hex) => byteOf(hex, 16))
        : string
            .slice(1, -1)
            .replace(/\\(?:([0-7]{1,3})|(.))/gs, (_, octal, own) => own ?? byteOf(octal, 8)),
    )
    .join('')
}

/** `NaN` for a font that numbers its glyphs from 1, in which any of them may be the space. */
function charactersOf(string: string, isWide: boolean): number {
  let count = 0
  for (let at = 0; at < string.length; at += isWide ? 2 : 1) {
    const first = string.charCodeAt(at)
    if (!isWide && first < SPACE) return Number.NaN
    const isSpace = isWide
      ? first === 0 && string.charCodeAt(at + 1) === SPACE_GLYPH
      : first === SPACE
    if (!isSpace) count++
  }
  return count
}

/** `NaN` unless it is a few plain letters, as that of a ligature is. */
function lengthOfMeaning(meaning: string): number {
  return /^\([a-z]+\)$/.test(meaning) ? meaning.length - 2 : Number.NaN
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
