// Writes small PDFs by hand, for what Chromium cannot print.
const stream = (content, entries = '') =>
  `<< ${entries} /Length ${content.length} >>\nstream\n${content}\nendstream`

/** Draws text in Helvetica, `top` points from the top of the page. */
export const text = (string, x, top, font = 'Latin') =>
  `BT /${font} 10 Tf ${x} ${840 - top} Td (${string.replace(/[()\\]/g, '\\$&')}) Tj ET\n`

/** Draws text by the numbers of its glyphs, in a font that does not say what they mean. */
export const unmappedText = (string, x, top) => {
  const glyphs = [...string].map((character) =>
    (character.charCodeAt(0) - 29).toString(16).padStart(4, '0'),
  )
  return `BT /Unmapped 10 Tf ${x} ${840 - top} Td <${glyphs.join('')}> Tj ET\n`
}

/** Draws a picture of four grey pixels. */
export const picture = (x, y, width, height) =>
  `q ${width} 0 0 ${height} ${x} ${y} cm /Picture Do Q\n`

/** The picture of a page that `readPdf` gave. Its four channels, inverted, serve as CMYK. */
function pngObject(bytes) {
  const [png, chunks] = [Buffer.from(bytes), []]
  for (let at = 8; at < png.length; at += 12 + png.readUInt32BE(at)) {
    const chunk = png.toString('latin1', at + 4, at + 8 + png.readUInt32BE(at))
    if (chunk.startsWith('IDAT')) chunks.push(chunk.slice(4))
  }
  const [width, height] = [png.readUInt32BE(16), png.readUInt32BE(20)]
  return stream(
    chunks.join(''),
    `/Subtype /Image /Width ${width} /Height ${height} /ColorSpace /DeviceCMYK /Decode [1 0 1 0 1 0 1 0] /BitsPerComponent 8 /Filter /FlateDecode /DecodeParms << /Predictor 15 /Colors 4 /Columns ${width} >>`,
  )
}

/** A page whose content only the library unpacks. */
export const inHex = (content) => ({
  content: `${Buffer.from(content).toString('hex')}>`,
  filter: '/Filter /ASCIIHexDecode',
})

export const SCAN = picture(0, 0, 600, 840)

/** A form field or another annotation, and what it draws, if anything, on a `ground` of some paint. */
export const annotation = (entries, x, top, width, drawing, ground) => ({
  entries: `/Type /Annot /F 4 /Rect [${x} ${836 - top} ${x + width} ${850 - top}] ${entries}`,
  drawing:
    (ground ? `q ${ground} 0 0 ${width} 14 re f Q ` : '') +
    (drawing ? `BT /Latin 10 Tf 1 4 Td (${drawing}) Tj ET` : ''),
  width,
})

/**
 * Each page is its content, or `{ content, entries, annotations, filter }`. The font `Mapped` draws Latin
 * letters, and says that each means what `meanings` has for it. With `png`, `picture` draws that.
 * `/Form Do` draws the content `form`.
 */
export function writePdf(pages, { meanings = {}, catalog = '', png, form: inserted = '' } = {}) {
  const objects = ['', '']
  const add = (object) => `${objects.push(object)} 0 R`
  const hex = (string, digits) =>
    [...string]
      .map((character) => character.charCodeAt(0).toString(16).padStart(digits, '0'))
      .join('')
  const pairs = Object.entries(meanings).map(
    ([code, meaning]) => `<${hex(code, 2)}> <${hex(meaning, 4)}>`,
  )
  const map = `begincmap 1 begincodespacerange <00> <ff> endcodespacerange ${pairs.length} beginbfchar ${pairs.join(' ')} endbfchar endcmap`
  const font = '/Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding'
  const descriptor = add(
    '<< /Type /FontDescriptor /FontName /Lost /Flags 4 /Ascent 800 /Descent -200 /FontBBox [0 -200 1000 800] >>',
  )
  const glyphs = add(
    `<< /Type /Font /Subtype /CIDFontType2 /BaseFont /Lost /DW 550 /FontDescriptor ${descriptor} /CIDSystemInfo << /Registry (Adobe) /Ordering (Identity) /Supplement 0 >> >>`,
  )
  const unmapped = `<< /Type /Font /Subtype /Type0 /BaseFont /Lost /Encoding /Identity-H /DescendantFonts [${glyphs}] >>`
  const image = '/Subtype /Image /Width 2 /Height 2 /ColorSpace /DeviceGray /BitsPerComponent 8'
  const insert = add(stream(inserted, '/Subtype /Form /BBox [0 0 600 840]'))
  const resources = add(
    `<< /Font << /Latin ${add(`<< ${font} >>`)} /Mapped ${add(`<< ${font} /ToUnicode ${add(stream(map))} >>`)} /Unmapped ${add(unmapped)} >> /XObject << /Form ${insert} /Picture ${add(png ? pngObject(png) : stream('0zz0', image))} >> >>`,
  )
  const fields = []
  const kids = pages.map((page) => {
    const { content = page, entries = '', annotations = [], filter } = page
    const added = annotations.map(({ entries, drawing, width }) => {
      const form = `/Subtype /Form /BBox [0 0 ${width} 14] /Resources ${resources}`
      const drawn = drawing && add(stream(drawing, form))
      const look = entries.includes('/Btn') ? `<< /Yes ${drawn} >>` : drawn
      const reference = add(`<< ${entries} ${drawn ? `/AP << /N ${look} >>` : ''} >>`)
      if (entries.includes('/Widget')) fields.push(reference)
      return reference
    })
    return add(
      `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 600 840] /Resources ${resources} /Contents ${add(stream(content, filter))} /Annots [${added.join(' ')}] ${entries} >>`,
    )
  })
  const form = fields.length > 0 ? `/AcroForm << /Fields [${fields.join(' ')}] >>` : ''
  objects[0] = `<< /Type /Catalog /Pages 2 0 R ${form} ${catalog} >>`
  objects[1] = `<< /Type /Pages /Count ${kids.length} /Kids [${kids.join(' ')}] >>`
  let file = '%PDF-1.7\n'
  let table = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`
  for (const [index, object] of objects.entries()) {
    table += `${String(file.length).padStart(10, '0')} 00000 n \n`
    file += `${index + 1} 0 obj\n${object}\nendobj\n`
  }
  const end = `trailer\n<< /Size ${objects.length + 1} /Root 1 0 R >>\nstartxref\n${file.length}\n%%EOF\n`
  return Buffer.from(file + table + end, 'latin1')
}

/** A ledger with 45 rows on each page. */
export function writeLedger(length) {
  const row = (page, index) => {
    const number = page * 45 + index
    const cells = [
      `2025-03-${10 + (number % 19)}`,
      `Payment ${number} to supplier ${number % 97}`,
      `${number % 911}.50`,
      `${number * 3}.25`,
    ]
    const places = [40, 120, number % 3 ? 340 : 420, 500]
    return cells.map((cell, column) => text(cell, places[column], 60 + index * 16)).join('')
  }
  return writePdf(
    Array.from({ length }, (_, page) =>
      Array.from({ length: 45 }, (_, index) => row(page, index)).join(''),
    ),
  )
}
