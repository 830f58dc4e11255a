import files from './pdfs.mjs'

/** Reads each file in turn, and gives its error's code or where its total stands. */
export async function readEach({ readPdf }, { findEvidence }) {
  const result = {}
  for (const [name, base64] of files) {
    const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0))
    result[name] = await readPdf(bytes).then(
      (document) => ({
        total: findEvidence([61.7], document)[0].boxes.map(({ page, x }) => [page, x]),
        picture: document.layouts[0].image.mediaType,
      }),
      (error) => (error.code === 'pdf_damaged' ? error.code : `${error} ${error.cause}`),
    )
  }
  return result
}
