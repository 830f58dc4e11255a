import { element } from './dom.js'
import { excerpt, MAX_DRAWN } from './excerpt.js'
import { FIX_MEANINGS } from './fix-meanings.js'

/** What is shown of each piece of a long reply, however many pieces it has. */
const MIN_PIECE = 80

/**
 * The reply with each fix marked and numbered. Spans may nest, overlap or be empty, so the text is
 * cut at every edge, and each piece lists the fixes that cover it.
 */
export function markedReply(reply, fixes) {
  const spans = fixes.map(({ span: [start, end], kind }, index) => ({ start, end, kind, index }))
  const edges = new Set([0, reply.length, ...fixes.flatMap(({ span }) => span)])
  const isWide = (span) =>
    reply.slice(span.start, span.end).trim().includes('\n') ||
    spans.some((other) => other.start > span.start && other.end < span.end)
  const wide = new Set(spans.filter(isWide))

  const mark = (covering, text) => {
    const attributes = {
      class: covering.every((span) => wide.has(span)) ? 'wide' : '',
      title: covering.map(({ kind }) => FIX_MEANINGS[kind]).join('\n'),
      'data-fixes': covering.map(({ index }) => index).join(' '),
    }
    return element('mark', attributes, text)
  }

  const share = Math.max(MIN_PIECE, MAX_DRAWN / edges.size)
  const pieceLimit = reply.length > MAX_DRAWN ? share : MAX_DRAWN
  const pieces = [...edges]
    .sort((a, b) => a - b)
    .flatMap((start, at, sorted) => {
      const text = excerpt(reply.slice(start, sorted[at + 1]), pieceLimit)
      const covering = spans.filter((span) => span.start <= start && start < span.end)
      const openings = spans
        .filter((span) => span.start === start)
        .flatMap((span) => [fixNumber(span.index), span.end === start && mark([span], '')])
      return [...openings, covering.length > 0 ? mark(covering, text) : text]
    })
  return element('pre', {}, pieces)
}

export const fixNumber = (index) => element('span', { class: 'number', 'data-number': index + 1 })

/** Lights the marks of one fix, or of none, and returns the first of them. */
export function lightFix(block, index) {
  for (const mark of block.querySelectorAll('mark')) {
    mark.classList.toggle('lit', mark.matches(`[data-fixes~="${index}"]`))
  }
  return block.querySelector('.lit')
}
