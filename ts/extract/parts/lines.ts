/** A line with text in it, or a piece of one that is too long to keep whole. */
export interface Line {
  start: number
  /** Where the next one starts. */
  end: number
  text: string
  /** How good a place its start is for a cut. Higher is better. */
  cut: number
}

export const CUT = { word: 0, sentence: 1, indented: 2, line: 3, paragraph: 4, page: 5 } as const

/** A longer line may be cut, into pieces of at most `PIECE` characters. */
const MAX_WHOLE_LINE = 1000
const PIECE = 250

/** The lines of a text, which together cover it. `pageStarts` is in order. */
export function linesOf(text: string, pageStarts: readonly number[]): Line[] {
  const lines: Line[] = []
  let [lastEnd, lastIndent, page] = [0, 0, 0]
  for (const { index, 0: line } of text.matchAll(/[^\n\r\f\u2028\u2029]+/g)) {
    const indent = line.search(/\S/)
    if (indent < 0) continue
    const gap = text.slice(lastEnd, index)
    let cut: number = indent > 0 && indent >= lastIndent ? CUT.indented : CUT.line
    if (gap.replace('\r\n', '\n').length > 1) cut = CUT.paragraph
    if (gap.includes('\f')) cut = CUT.page
    for (; (pageStarts[page] ?? Infinity) <= index; page++) cut = CUT.page
    for (let at = 0; at < line.length; ) {
      const [end, nextCut] = line.length > MAX_WHOLE_LINE ? pieceEnd(line, at) : [line.length, cut]
      const last = lines.at(-1)
      if (last) last.end = index + at
      lines.push({ start: last ? index + at : 0, end: text.length, text: line.slice(at, end), cut })
      at = end
      cut = nextCut
    }
    lastEnd = index + line.length
    lastIndent = indent
  }
  return lines
}

/** Ends a piece after its last sentence, else its last word, and never inside a character. */
function pieceEnd(line: string, start: number): [end: number, cut: number] {
  if (line.length - start <= PIECE) return [line.length, CUT.word]
  const piece = line.slice(start, start + PIECE)
  const sentences = /^.*(?:[.!?;]\s|[。！？；])/s.exec(piece)
  if (sentences) return [start + sentences[0].length, CUT.sentence]
  const words = /^.*\s/s.exec(piece) ?? /^.*[^\p{L}\p{N}\p{M}\p{Cs}]/su.exec(piece)
  return [start + (words?.[0].length ?? PIECE - Number(/[\ud800-\udbff]$/.test(piece))), CUT.word]
}
