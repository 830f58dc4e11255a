import { AgentError } from 'trueshape'
import type { Source } from 'trueshape/extract'
import { MAX_PDF_BYTES } from '../pdf/limits.js'
import { InputError, inCommandTerms } from './exit.js'
import { MAX_TEXT_BYTES, nameOf, readBytes, textOf } from './input.js'

/** Readers of PDFs allow this many bytes before the header, such as a gateway's blank lines. */
const HEADER_WITHIN = 1024

/** The bytes of a PDF or text file, or of stdin. */
export function readDocumentBytes(file: string): Promise<Buffer> {
  return readBytes(file, (head) => (isPdf(head, file) ? MAX_PDF_BYTES : MAX_TEXT_BYTES))
}

/** What `extract` takes, from a file's bytes. `images` is for a PDF whose page will be written. */
export async function sourceOf(
  bytes: Buffer,
  file: string,
  options: { images: boolean; signal?: AbortSignal },
): Promise<Source> {
  if (!isPdf(bytes, file)) return pagesIn(textOf(bytes, file))
  const { readPdf } = await import('trueshape/pdf')
  try {
    return await readPdf(bytes, {
      password: process.env.TRUESHAPE_PDF_PASSWORD || undefined,
      // Left to itself, it keeps pictures only of a document that is short enough for them.
      images: options.images && undefined,
      signal: options.signal,
    })
  } catch (error) {
    if (!(error instanceof AgentError)) throw error
    // That option takes a function.
    const message = error.message.replace('or give `ocr`', 'such as ocrmypdf')
    throw new InputError(`Cannot read ${nameOf(file)}: ${inCommandTerms(message)}`)
  }
}

/** A `.pdf` that is none, such as a saved login page, must be refused and not read as text. */
function isPdf(head: Buffer, file: string): boolean {
  return /\.pdf$/i.test(file) || /^%PDF-\d/m.test(head.toString('latin1', 0, HEADER_WITHIN))
}

/** A form feed ends a page, as `pdftotext` writes it. */
function pagesIn(text: string): Source {
  return text.includes('\f') ? text.replace(/\f(\r?\n)?$/, '').split('\f') : text
}
