import { boxesOf, type LayoutWord, type SourceDocument, type UnclearPlace } from './document.js'
import type { Doubt } from './doubts.js'
import type { SourceSpan } from './source.js'

const MESSAGES: Record<UnclearPlace['cause'], string> = {
  overprinted:
    'A stamp or other text is printed over this text, so characters may be missing or mixed. Compare it with the page.',
  covered:
    'This seems to have been covered and typed anew, and the text may be the covered one. Compare it with the page.',
  hidden: 'The page does not show all of this text: a part is hidden. Compare it with the page.',
  joined:
    'This number may be two that stand close together, or hold a raised digit. Compare it with the page.',
  stacked:
    'The letters and marks of these words may be doubled, lost, parted or out of order. Compare them with the page.',
  struck: 'This text is struck out on the page, so it may not count.',
  dashed: 'A short line is drawn beside this number, and may be a minus. Compare it with the page.',
  unchecked:
    'The page is stored in a rare way, so this number could not be fully checked. Compare it with the page.',
}

/** For each page, a doubt for each cause that makes some of its text unclear. */
export function unclearDoubtsOf(document: SourceDocument | undefined): Doubt[] {
  return (document?.layouts ?? []).flatMap(({ words, unclear = [] }, page) =>
    [...new Set(unclear.map(({ cause }) => cause))].map((cause): Doubt => {
      const places = unclear.filter((place) => place.cause === cause)
      const text = document?.pages[page] ?? ''
      const spans: SourceSpan[] = []
      for (const word of words) {
        if (!places.some((place) => touches(word, place))) continue
        const last = spans.at(-1)
        if (last && /^ ?$/.test(text.slice(last[1], word.start))) last[1] = word.end
        else spans.push([word.start, word.end, page])
      }
      if (spans.length === 0) spans.push([0, text.length, page])
      const boxes = boxesOf(document as SourceDocument, spans)
      return { kind: 'unclear', message: MESSAGES[cause], spans, boxes }
    }),
  )
}

function touches(word: LayoutWord, { x, y, width, height }: UnclearPlace): boolean {
  const shared = (from: number, size: number, otherFrom: number, otherSize: number) =>
    (Math.min(from + size, otherFrom + otherSize) - Math.max(from, otherFrom)) /
    Math.min(size, otherSize)
  return shared(word.x, word.width, x, width) > 0.2 && shared(word.y, word.height, y, height) > 0.4
}
