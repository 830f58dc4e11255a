export type { PdfErrorCode } from '../errors.js'
export type { SourceDocument } from '../extract/document.js'
export { PdfError } from './error.js'
export { type ReadPdfOptions, readPdf } from './read-pdf.js'
