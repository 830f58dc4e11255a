import type { LiteParseConfig, ParsedPage } from '@llamaindex/liteparse-wasm'
import { ConfigError } from '../errors.js'
import { type PageImage, type PageLayout, round, type SourceDocument } from '../extract/document.js'
import { BOOLEAN, checkOptions, FUNCTION, SIGNAL, TEXT } from '../options/check-options.js'
import { hasDamagedContent } from './checksums.js'
import { PdfError } from './error.js'
import { type OcrWord, printedWordsOf } from './from-words.js'
import { pageTextOf } from './layout/page-text.js'
import type { PrintedWord } from './layout/word.js'
import { PdfReader } from './library.js'
import { type PageState, stateOf } from './page-state.js'
import { mainTurnOf, turnedBack, wordsOf } from './page-words.js'
import { PIXELS, picturesOf } from './pictures.js'
import { mayHaveLigatures } from './right-to-left.js'

/** The settings of `readPdf`. */
export interface ReadPdfOptions {
  /** Opens a locked file. */
  password?: string | undefined
  /** Whether to keep a picture of each page, for the evidence page. By default, for up to 25 pages. */
  images?: boolean | undefined
  /**
   * Reads a page that is a scan or whose text is garbled. It gets a picture of the page with the index
   * `page`, and gives its words with their boxes in pixels.
   */
  ocr?:
    | ((image: PageImage, page: number) => readonly OcrWord[] | Promise<readonly OcrWord[]>)
    | undefined
  /** Stops the reading, within 20 pages. */
  signal?: AbortSignal | undefined
  /** The library's `liteparse_wasm_bg.wasm`, compiled, for a bundle that has left that file behind. */
  wasm?: object | undefined
}

const MAX_BYTES = 200_000_000
const MAX_PAGES = 5000
const MAX_PAGES_WITH_PICTURES = 25

const RULES = {
  password: TEXT,
  images: BOOLEAN,
  ocr: FUNCTION,
  signal: SIGNAL,
  wasm: [(value: unknown) => value instanceof WebAssembly.Module, 'a WebAssembly.Module'] as const,
}

const WORDS: LiteParseConfig = {
  emitWordBoxes: true,
  extractFormFields: true,
  extractAnnotations: true,
}

interface ReadPage {
  text: string
  layout: PageLayout
  state: PageState
}

/**
 * Reads the text of a PDF, with each table row on one line and the place of each word. Pass the result
 * as the `source` of `extract`.
 *
 * @throws {PdfError} If the file is locked, empty, damaged or too large, or has a page that needs OCR.
 * @example
 * const document = await readPdf(await readFile('invoice.pdf'))
 */
export async function readPdf(
  file: Uint8Array | ArrayBuffer,
  options: ReadPdfOptions = {},
): Promise<SourceDocument> {
  checkOptions(options, RULES, 'readPdf()')
  const bytes = checkedBytes(file)
  const reader = new PdfReader({ ...options, bytes })
  const pages = await readPages(reader)
  if (hasDamagedContent(bytes)) {
    throw new PdfError(
      'pdf_damaged',
      'The PDF is damaged: it opens, but some of its content cannot be unpacked.',
    )
  }
  const layouts = pages.map(({ layout }) => layout)
  const indexesOf = (...states: PageState[]) =>
    pages.flatMap(({ state }, index) => (states.includes(state) ? index : []))

  // Only a picture tells a blank page from one whose letters are drawn as shapes.
  for await (const [index, { isPlain }] of picturesOf(
    reader,
    layouts,
    indexesOf('textless'),
    PIXELS.glance,
  )) {
    if (isPlain) (layouts[index] as PageLayout).isBlank = true
  }
  if (layouts.every(({ isBlank }) => isBlank)) {
    throw new PdfError(
      'pdf_empty',
      `The PDF is empty: ${pages.length > 0 ? 'its pages are blank' : 'it has no pages'}.`,
    )
  }

  const { ocr, images = pages.length <= MAX_PAGES_WITH_PICTURES } = options
  const hasText = pages.some(({ state }) => state === 'read' || state === 'partly')
  const unread = (
    hasText ? indexesOf('scan', 'garbled') : indexesOf('scan', 'garbled', 'textless')
  ).filter((index) => !layouts[index]?.isBlank)
  if (!ocr && unread.length > 0) throw needsOcr(pages, unread)
  for await (const [index, { image, width }] of picturesOf(reader, layouts, unread, PIXELS.ocr)) {
    const page = pages[index] as ReadPage
    const found = printedWordsOf(
      (await ocr?.(image, index)) as OcrWord[],
      index,
      page.layout.width / width,
    )
    const { text, words } = pageTextOf(found, true)
    page.text = text
    page.layout.words = words
  }

  if (images) {
    for await (const [index, { image }] of picturesOf(
      reader,
      layouts,
      [...layouts.keys()],
      PIXELS.reading,
    )) {
      ;(layouts[index] as PageLayout).image = image
    }
  }
  return { pages: pages.map(({ text }) => text), layouts }
}

function checkedBytes(file: Uint8Array | ArrayBuffer): Uint8Array<ArrayBuffer> {
  // `instanceof` fails for bytes from another realm, as under Jest.
  const isBuffer = Object.prototype.toString.call(file) === '[object ArrayBuffer]'
  if (!isBuffer && !ArrayBuffer.isView(file)) {
    throw new ConfigError(
      '`readPdf` takes the bytes of a file, such as `await readFile(path)` or `await blob.arrayBuffer()`.',
    )
  }
  const size = file.byteLength
  if (size === 0) throw new PdfError('pdf_empty', 'The file is empty.')
  if (size > MAX_BYTES) {
    throw new PdfError(
      'pdf_too_large',
      `The PDF has ${size} bytes, and the limit is ${MAX_BYTES / 1e6} MB. Split it into several files.`,
    )
  }
  const bytes = ArrayBuffer.isView(file)
    ? new Uint8Array(file.buffer as ArrayBuffer, file.byteOffset, size)
    : new Uint8Array(file)
  if (!String.fromCharCode(...bytes.subarray(0, 1028)).includes('%PDF')) {
    throw new PdfError('pdf_damaged', 'The file is not a PDF: it does not begin with "%PDF".')
  }
  return bytes
}

async function readPages(reader: PdfReader): Promise<ReadPage[]> {
  const pages: ReadPage[] = []
  const checkLength = (length: number) => {
    if (length <= MAX_PAGES) return
    throw new PdfError(
      'pdf_too_large',
      `The PDF has ${length} pages, and the limit is ${MAX_PAGES}. Split it into several files.`,
    )
  }
  const settings = { ...WORDS, includeComplexity: true, maxPages: MAX_PAGES }
  for await (const batch of reader.batches(settings, checkLength)) {
    const printed = await wordsOfPages(
      reader,
      batch.pages,
      batch.producer?.startsWith('Skia/') ?? false,
    )
    for (const [index, page] of batch.pages.entries()) {
      const state = stateOf(page, printed[index] ?? [])
      const { text, words } = pageTextOf(
        printed[index] ?? [],
        page.complexity?.fullPageImage ?? false,
      )
      const layout: PageLayout = { width: round(page.width), height: round(page.height), words }
      if (state === 'partly') layout.isPartlyRead = true
      pages.push({ text, layout, state })
    }
  }
  return pages
}

/** Some pages are read again: upright if they lie on their side, and glyph by glyph if they are Arabic. */
async function wordsOfPages(
  reader: PdfReader,
  pages: ParsedPage[],
  isFromChromium: boolean,
): Promise<PrintedWord[][]> {
  const turns = new Map(pages.map((page) => [page.pageNum, mainTurnOf(page)]))
  const arabic = pages.filter(({ textItems }) => !isFromChromium && mayHaveLigatures(textItems))
  // The library parts words and cells rightly only in level text.
  const chosen = pages.filter((page) => turns.get(page.pageNum) !== 0 || arabic.includes(page))
  const pageOrientationCorrections = [...turns].map(([page, angle]) => ({ page, angle }))
  const settings = { ...WORDS, pageOrientationCorrections, extractTextMetadata: arabic.length > 0 }
  const indexes = chosen.map(({ pageNum }) => pageNum - 1)
  const again = chosen.length > 0 ? (await reader.pages(indexes, settings)).pages : []
  return pages.map((page) => {
    const level = again[chosen.indexOf(page)]
    if (!level) return wordsOf(page, isFromChromium)
    return wordsOf(level, isFromChromium).map((word) =>
      turnedBack(word, turns.get(page.pageNum) ?? 0, level),
    )
  })
}

function needsOcr(pages: readonly ReadPage[], unread: number[]): PdfError {
  const listed =
    unread
      .slice(0, 10)
      .map((index) => index + 1)
      .join(', ') + (unread.length > 10 ? ` and ${unread.length - 10} more` : '')
  const where =
    unread.length === 1 ? `Page ${listed} of the PDF has` : `Pages ${listed} of the PDF have`
  const garbled = unread.filter((index) => pages[index]?.state === 'garbled').length
  const causes = [
    ...(garbled < unread.length ? ['only a picture, as in a scan'] : []),
    ...(garbled > 0 ? ['garbled text, in a font that does not say which letters it shows'] : []),
  ]
  return new PdfError(
    'pdf_needs_ocr',
    `${where} ${causes.join(', or ')}. That needs OCR: run the file through an OCR program, or give \`ocr\`.`,
    { pages: unread },
  )
}
