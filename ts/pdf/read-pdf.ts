import type { LiteParseConfig, ParsedPage } from '@llamaindex/liteparse-wasm'
import { ConfigError } from '../errors.js'
import { type PageImage, type PageLayout, round, type SourceDocument } from '../extract/document.js'
import { BOOLEAN, checkOptions, FUNCTION, SIGNAL, TEXT } from '../options/check-options.js'
import { PdfError } from './error.js'
import { type OcrWord, printedWordsOf } from './from-words.js'
import { joinsOf } from './joins.js'
import { pageTextOf } from './layout/page-text.js'
import { type PdfFile, PdfReader } from './library.js'
import { MAX_PDF_BYTES } from './limits.js'
import { drawnShareOf, type PageState, stateOf } from './page-state.js'
import { mainTurnOf, turnedBack, wordsOf } from './page-words.js'
import { PIXELS, type Picture, picturesOf } from './pictures.js'
import type { Overlay } from './sight/overlays.js'
import { showsUnreadText } from './sight/pictured-text.js'
import { type PagePixels, pixelsOf } from './sight/pixels.js'
import type { Runs } from './sight/runs.js'
import { type Suspicions, shownPageOf, suspicionsOf } from './sight/shown-page.js'
import { isAllRead, type Survey, surveyOf } from './sight/survey.js'
import { tiltedCopyOf } from './sight/tilted-copy.js'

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

const MAX_PAGES = 5000
const MAX_PAGES_WITH_PICTURES = 25
/** The most of a page that a logo covers. */
const MAX_LOGO_SHARE = 0.03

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
  extractTextMetadata: true,
  extractVectorGraphics: true,
  includeComplexity: true,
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
  const survey = surveyOf(bytes, options.password)
  const pages = await readPages(sourcesOf(reader, { ...options, bytes }, survey), options.images)
  if (survey.isDamaged) {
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

  const { ocr } = options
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
    delete page.layout.unclear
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
  if (size > MAX_PDF_BYTES) {
    throw new PdfError(
      'pdf_too_large',
      `The PDF has ${size} bytes, and the limit is ${MAX_PDF_BYTES / 1e6} MB. Split it into several files.`,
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

interface PageSources {
  /** Draws the pages. */
  original: PdfReader
  /** Gives their text. */
  reader: PdfReader
  /** It is made when a page first needs it. */
  tilted: () => PdfReader | undefined
  plainPages: Survey['plainPages']
  runsAt: Survey['runsAt'] | undefined
  strokesOf: Survey['strokesOf']
  overlaidOn: Survey['overlaidOn']
  /** Draws the pages without some overlays. */
  without: (overlays: readonly Overlay[]) => PdfReader | undefined
  appearanceOf: Survey['appearanceOf']
}

function sourcesOf(original: PdfReader, file: PdfFile, survey: Survey): PageSources {
  const readerOf = (bytes?: Uint8Array) => bytes && new PdfReader({ ...file, bytes })
  const { withoutRepeats, plainPages, runsAt, strokesOf, overlaidOn, appearanceOf } = survey
  let made: [PdfReader | undefined] | undefined
  const tilted = () => {
    made ??= [readerOf(tiltedCopyOf(withoutRepeats ?? file.bytes, file.password))]
    return made[0]
  }
  return {
    original,
    reader: readerOf(withoutRepeats) ?? original,
    tilted,
    plainPages,
    runsAt,
    strokesOf,
    overlaidOn,
    without: (overlays) => readerOf(survey.without(overlays)),
    appearanceOf,
  }
}

async function readPages(sources: PageSources, images: boolean | undefined): Promise<ReadPage[]> {
  const { original, reader } = sources
  const pages: ReadPage[] = []
  const sizes: Pick<PageLayout, 'width' | 'height'>[] = []
  let isShort = false
  const onOpen = (length: number) => {
    isShort = length <= MAX_PAGES_WITH_PICTURES
    // The library has mended the tree of pages, and may count them in another order.
    if (length !== sources.plainPages.length) {
      sources.plainPages = []
      sources.runsAt = undefined
    }
    if (length <= MAX_PAGES) return
    throw new PdfError(
      'pdf_too_large',
      `The PDF has ${length} pages, and the limit is ${MAX_PAGES}. Split it into several files.`,
    )
  }
  for await (const batch of reader.batches({ ...WORDS, maxPages: MAX_PAGES }, onOpen)) {
    const isFromChromium = batch.producer?.startsWith('Skia/') ?? false
    const first = pages.length
    const upright = await uprightPagesOf(sources, batch.pages)
    sizes.push(...batch.pages.map(({ width, height }) => ({ width, height })))

    const indexes = upright.flatMap(({ suspicions }, at) =>
      (images ?? isShort) || suspicions.needsPicture ? first + at : [],
    )
    const bare = await barePicturesOf(sources, sizes, upright)
    for await (const [index, picture] of picturesOf(original, sizes, indexes, PIXELS.reading)) {
      const level = upright[index - first] as UprightPage
      const [pixels, under] = [picture, bare.get(index)].map(
        (one) => one && pixelsOf(one, level.turn, level.suspicions.page.width),
      )
      const page = readPage(level, pixels, under, isFromChromium)
      if (images ?? isShort) page.layout.image = picture.image
      pages[index] = page
    }
    for (const [at, level] of upright.entries()) {
      pages[first + at] ??= readPage(level, undefined, undefined, isFromChromium)
    }
  }
  return pages
}

/** By their indexes, the pages that have overlays on numbers, drawn without them. */
async function barePicturesOf(
  { without }: PageSources,
  sizes: readonly Pick<PageLayout, 'width' | 'height'>[],
  pages: readonly UprightPage[],
): Promise<Map<number, Picture>> {
  const overlaid = pages.filter(({ suspicions }) => suspicions.overlays.size > 0)
  const reader = without(
    overlaid.flatMap(({ suspicions }) => [...suspicions.overlays.values()].flat()),
  )
  const indexes = overlaid.map(({ displayed }) => displayed.pageNum - 1)
  const pictures = new Map<number, Picture>()
  if (!reader) return pictures
  try {
    for await (const drawn of picturesOf(reader, sizes, indexes, PIXELS.reading))
      pictures.set(...drawn)
  } catch (error) {
    // A copy that the library cannot read is no fault of the file.
    if (!(error instanceof PdfError)) throw error
  }
  return pictures
}

interface UprightPage {
  displayed: ParsedPage
  turn: number
  suspicions: Suspicions
  runs: Runs | undefined
}

/** The library parts words and cells rightly only in level text, so a page on its side is read again. */
async function uprightPagesOf(
  { reader, tilted, plainPages, runsAt, strokesOf, overlaidOn, appearanceOf }: PageSources,
  pages: ParsedPage[],
): Promise<UprightPage[]> {
  const turns = pages.map((page) => ({ page: page.pageNum, angle: mainTurnOf(page) }))
  const turned = turns.filter(({ angle }) => angle !== 0)
  const settings = { ...WORDS, pageOrientationCorrections: turned }
  const indexes = turned.map(({ page }) => page - 1)
  const again = turned.length > 0 ? (await reader.pages(indexes, settings)).pages : []
  const unsure = pages.filter((page) => !isAllRead(page, plainPages[page.pageNum - 1]))
  const copies = unsure.length > 0 ? await tiltedPagesOf(tilted(), unsure, turned) : []
  return pages.map((displayed, at) => {
    const level = again.find(({ pageNum }) => pageNum === displayed.pageNum) ?? displayed
    const copy = copies.find(({ pageNum }) => pageNum === displayed.pageNum)
    const [turn, plain] = [turns[at]?.angle ?? 0, plainPages[displayed.pageNum - 1]]
    const suspicions = suspicionsOf(
      level,
      copy,
      plain,
      strokesOf(level, turn),
      appearanceOf,
      (numbers) => overlaidOn(level, turn, numbers),
    )
    return {
      displayed,
      turn,
      suspicions,
      runs: runsAt?.(displayed.pageNum - 1),
    }
  })
}

/** A copy that the library cannot read is no fault of the file. */
async function tiltedPagesOf(
  tilted: PdfReader | undefined,
  pages: ParsedPage[],
  pageOrientationCorrections: LiteParseConfig['pageOrientationCorrections'],
): Promise<ParsedPage[]> {
  const indexes = pages.map(({ pageNum }) => pageNum - 1)
  const settings = { extractTextMetadata: true, maxPages: MAX_PAGES, pageOrientationCorrections }
  try {
    return (await tilted?.pages(indexes, settings))?.pages ?? []
  } catch (error) {
    if (error instanceof PdfError) return []
    throw error
  }
}

function readPage(
  { displayed, turn, suspicions, runs }: UprightPage,
  pixels: PagePixels | undefined,
  bare: PagePixels | undefined,
  isFromChromium: boolean,
): ReadPage {
  const { page, unclear } = shownPageOf(suspicions, pixels, bare, runs)
  const joins = joinsOf(suspicions.page, runs, isFromChromium)
  const level = wordsOf(page, joins, isFromChromium)
  const printed = turn === 0 ? level : level.map((word) => turnedBack(word, turn, page))
  const share = drawnShareOf(page)
  const hasUnread = () =>
    pixels ? share > 0 && showsUnreadText(suspicions.page, pixels) : share >= MAX_LOGO_SHARE
  const byText = stateOf(displayed, printed)
  const state = byText === 'read' && hasUnread() ? 'partly' : byText
  const { text, words, joined } = pageTextOf(printed, displayed.complexity?.fullPageImage ?? false)
  const layout: PageLayout = {
    width: round(displayed.width),
    height: round(displayed.height),
    words,
  }
  if (state === 'partly') layout.isPartlyRead = true
  if (unclear.length > 0) {
    layout.unclear = unclear.map(({ cause, ...box }) => {
      const { x, y, width, height } = turnedBack({ ...box, text: '', turn: 0 }, turn, page)
      return { cause, x: round(x), y: round(y), width: round(width), height: round(height) }
    })
  }
  if (joined.length > 0) {
    const places = joined.map(({ x, y, width, height }) => ({
      cause: 'joined' as const,
      x: round(x),
      y: round(y),
      width: round(width),
      height: round(height),
    }))
    layout.unclear = [...(layout.unclear ?? []), ...places]
  }
  return { text, layout, state }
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
