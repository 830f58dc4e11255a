// Apart from `read-pdf.ts`, so that the command can stop reading a file without loading the library.

export const MAX_PDF_BYTES = 200_000_000
