import { boxesOf, type LayoutWord, type SourceDocument } from '../../document.js'
import type { PageData } from '../page-data.js'
import { element, filled, svgElement } from './dom.js'
import type { Spot } from './findings.js'
import { type Marker, type Sheet, TONES, type Tone } from './sheets.js'

/** Around a box, in points, so that its edge does not touch the letters. */
const PADDING = 1.2

/** A sheet for each page of a document: its picture, or else its words, under the boxes. */
export function pageSheets(pages: readonly string[], packed: NonNullable<PageData['layouts']>) {
  const layouts = packed.map(({ width, height, words }) => ({
    width,
    height,
    words: words.map(([start, end, x, y, width, height, direction]): LayoutWord => {
      return { start, end, x, y, width, height, direction: direction ?? undefined }
    }),
  }))
  const source: SourceDocument = { pages, layouts }

  return layouts.map(({ width, height, words }, page): Sheet => {
    const text = pages[page] ?? ''
    const [wordLayer, boxLayer] = [
      svgElement('g', { class: 'words' }),
      svgElement('g', { class: 'boxes' }),
    ]
    const drawing = svgElement('svg', { viewBox: `0 0 ${width} ${height}` })
    drawing.append(wordLayer, boxLayer)
    // A picture that was added only when printing begins would not have loaded in time.
    const src = packed[page]?.image
    const sheet = element('div', { className: 'sheet' }, src && element('img', { src, alt: '' }))
    sheet.append(drawing)
    sheet.style.setProperty('--shape', String(width / height))

    function draw(spots: Spot[], marker: Marker): void {
      // Over a picture the words are unseen, and serve to search, copy and read aloud.
      if (!wordLayer.firstChild) {
        filled(
          wordLayer,
          words.map((word) => wordElement(word, text)),
        )
      }
      const boxes = spots.flatMap((spot) =>
        boxesOf(source, [spot.span]).map(({ x, y, width, height }) => {
          const size = { width: width + 2 * PADDING, height: height + 2 * PADDING }
          const box = svgElement('rect', { x: x - PADDING, y: y - PADDING, ...size, rx: 1.5 })
          return marker(box, [spot])
        }),
      )
      const rank = (box: Element) => TONES.indexOf(box.getAttribute('class') as Tone)
      filled(
        boxLayer,
        boxes.sort((a, b) => rank(a) - rank(b)),
      )
    }

    function clear(): void {
      wordLayer.replaceChildren()
      boxLayer.replaceChildren()
    }

    return { element: sheet, span: [0, text.length, page], draw, clear }
  })
}

/** A word that fills its box, whatever font the browser has. */
function wordElement({ start, end, x, y, width, height, direction }: LayoutWord, text: string) {
  const turn = direction === 'down' ? 90 : direction === 'up' ? -90 : 0
  const [length, size] = turn ? [height, width] : [width, height]
  const word = svgElement('text', {
    transform: `translate(${x + width / 2} ${y + height / 2}) rotate(${turn})`,
    'font-size': size * 0.85,
    textLength: length,
    lengthAdjust: 'spacingAndGlyphs',
    direction: direction === 'left' ? 'rtl' : 'ltr',
  })
  word.textContent = text.slice(start, end)
  return word
}
