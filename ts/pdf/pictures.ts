import type { PageImage, PageLayout } from '../extract/document.js'
import { runsOf } from './layout/word.js'
import type { PdfReader } from './library.js'

export interface Picture {
  image: PageImage
  width: number
  height: number
  /** Whether it is all of one colour. */
  isPlain: boolean
}

/** The most pixels along a page's longer side. On A4, these are about 100 and 300 to the inch. */
export const PIXELS = { glance: 400, reading: 1200, ocr: 3500 }

/** The library hands over each byte of a picture as a number, so few are drawn at once. */
const BATCH = 5

/** Draws the pages with some indexes, which are in order. */
export async function* picturesOf(
  reader: PdfReader,
  layouts: readonly Pick<PageLayout, 'width' | 'height'>[],
  indexes: readonly number[],
  pixels: number,
): AsyncGenerator<[index: number, picture: Picture]> {
  const dpiOf = (index: number) => {
    const { width, height } = layouts[index] as PageLayout
    return (72 * pixels) / Math.max(width, height)
  }
  const batch = pixels === PIXELS.ocr ? 1 : BATCH
  for (const group of runsOf(
    indexes,
    (a, b, at) => at % batch > 0 && Math.abs(dpiOf(a) - dpiOf(b)) < 1,
  )) {
    const settings = {
      extractScreenshots: true,
      renderFormFields: true,
      dpi: dpiOf(group[0] as number),
    }
    for (const { pageNum, imageBytes, width, height, isSolidFill } of (
      await reader.pages(group, settings)
    ).screenshots) {
      const image = { mediaType: 'image/png', data: new Uint8Array(imageBytes) }
      yield [pageNum - 1, { image, width, height, isPlain: isSolidFill }]
    }
  }
}
