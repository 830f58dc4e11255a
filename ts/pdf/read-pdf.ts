import load from '#loader/pdf'
import type { LayoutWord, PageLayout, SourceDocument } from '../extract/document.js'
import { PdfError } from './error.js'

/** The settings of `readPdf`. */
export interface ReadPdfOptions {
  /** Opens a locked file. */
  password?: string | undefined
  /** Whether to keep a picture of each page, for the evidence page. By default, up to 50 pages. */
  images?: boolean | undefined
  signal?: AbortSignal | undefined
}

/** Reads the text of a PDF, with the place of each word. */
export async function readPdf(
  bytes: Uint8Array | ArrayBuffer,
  options: ReadPdfOptions = {},
): Promise<SourceDocument> {
  const { library, binary } = await load()
  await library.default({ module_or_path: binary as BufferSource })
  const { password, images = true } = options
  const settings = { password, ocrEnabled: false, quiet: true, emitWordBoxes: true, dpi: 96 }
  const parser = new library.LiteParse({ ...settings, extractScreenshots: images })
  const result = await parser.parse(new Uint8Array(bytes)).catch((cause) => {
    if (/password/i.test(String(cause))) throw new PdfError('pdf_locked', 'The PDF is locked.')
    throw new PdfError('pdf_damaged', 'The file is damaged, or is not a PDF.', { cause })
  })
  const pages: string[] = []
  const layouts = result.pages.map(({ width, height, textItems }, index): PageLayout => {
    let text = ''
    const words: LayoutWord[] = []
    for (const { text: word, ...box } of textItems.flatMap((item) => item.words ?? [])) {
      const last = words.at(-1)
      if (last) text += Math.abs(last.y - box.y) > box.height / 2 ? '\n' : ' '
      words.push({ start: text.length, end: text.length + word.length, ...box })
      text += word
    }
    pages.push(text)
    const png = result.screenshots[index]?.imageBytes
    return {
      width,
      height,
      words,
      ...(png && { image: { mediaType: 'image/png', data: new Uint8Array(png) } }),
    }
  })
  return { pages, layouts }
}
