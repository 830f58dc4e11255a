import { ConfigError } from '../errors.js'
import type { PageImage, PageLayout, SourceDocument } from '../extract/document.js'
import { pageTextOf } from './layout/page-text.js'
import type { PrintedWord } from './layout/word.js'

/** A word that OCR found, with its box from the top left of the page. */
export interface OcrWord {
  text: string
  x: number
  y: number
  width: number
  height: number
}

/** A page that OCR has read. Its size and its words' boxes are in one unit, such as pixels. */
export interface OcrPage {
  width: number
  height: number
  words: readonly OcrWord[]
  /** A picture of the whole page, for the evidence page. */
  image?: PageImage | undefined
}

/**
 * Makes a document from the words that any OCR found, in any order. Its text is laid out as
 * `readPdf` would, and its boxes are in the unit that they were given in.
 *
 * @throws {ConfigError} If a page lacks its size, or a word its text or its box.
 */
export function documentFromWords(pages: readonly OcrPage[]): SourceDocument {
  if (!Array.isArray(pages)) throw new ConfigError('`documentFromWords` takes a list of pages.')
  const laidOut = pages.map((page: OcrPage, index) => {
    if (!(page?.width > 0 && page.height > 0 && Number.isFinite(page.width + page.height))) {
      throw new ConfigError(
        `Page ${index + 1} in \`documentFromWords\` needs a \`width\` and a \`height\` above 0.`,
      )
    }
    const { width, height, image } = page
    const { text, words } = pageTextOf(printedWordsOf(page.words, index), true)
    const layout: PageLayout = { width, height, words, ...(image && { image }) }
    return { text, layout }
  })
  return { pages: laidOut.map(({ text }) => text), layouts: laidOut.map(({ layout }) => layout) }
}

/** Checks the words of the page with some index, and scales their boxes. */
export function printedWordsOf(words: readonly OcrWord[], page: number, scale = 1): PrintedWord[] {
  const form = '`{ text, x, y, width, height }`'
  if (!Array.isArray(words))
    throw new ConfigError(`The words of page ${page + 1} must be a list of ${form}.`)
  return words.flatMap((word: OcrWord, index): PrintedWord | [] => {
    const { text, x, y, width, height } = word ?? {}
    if (
      typeof text !== 'string' ||
      ![x, y, width, height].every(Number.isFinite) ||
      width < 0 ||
      height < 0
    ) {
      throw new ConfigError(
        `Word ${index + 1} of page ${page + 1} must be ${form}, with no negative size.`,
      )
    }
    const box = { x: x * scale, y: y * scale, width: width * scale, height: height * scale }
    return text.trim()
      ? { text: text.trim().replace(/\s+/g, ' '), ...box, turn: 0, after: 'space' }
      : []
  })
}
