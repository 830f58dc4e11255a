import { text, writePdf } from '../pdf/written.mjs'

/** A PDF that prints these lines, given as a list for each page. */
export const pdfOf = (pages, options) =>
  writePdf(
    pages.map((lines) => lines.map((line, at) => text(line.trim(), 60, 60 + at * 16)).join('')),
    options,
  )
