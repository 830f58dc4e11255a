// Japanese and Chinese that run down the page are upright characters, each below the last.
import { SQUARE } from '../../extract/document.js'
import { median, most, type PrintedWord, runsOf, sum, UNSPACED } from './word.js'

const centreOf = ({ x, width }: PrintedWord) => x + width / 2

/** The words of a page, with those of vertical lines given their turn. */
export function withVerticalLines(words: readonly PrintedWord[]): readonly PrintedWord[] {
  const isUnspaced = ({ text }: PrintedWord) => UNSPACED.test(text)
  if (!words.some(isUnspaced)) return words
  // Half-width kana, such as "ﾄﾞ", are tall on a level line too.
  const isTall = ({ text, width, height }: PrintedWord) =>
    text.length > 1 && height > 1.25 * width && SQUARE.test(text)
  const touches = (a?: PrintedWord, b?: PrintedWord) =>
    !!a && !!b && Math.abs(b.x - a.x - a.width) < 0.2 * a.width && Math.abs(b.y - a.y) < a.width / 2
  // A number of two digits stands upright in the place of one character.
  const candidates = words.filter((word, index) => {
    const isOneWide = isUnspaced(word)
      ? word.text.length === 1 || isTall(word)
      : word.text.length <= 2
    return (
      word.turn === 0 &&
      isOneWide &&
      !touches(words[index - 1], word) &&
      !touches(word, words[index + 1])
    )
  })
  const turned = new Map<PrintedWord, PrintedWord>()
  const byCentre = candidates.sort((a, b) => centreOf(a) - centreOf(b))
  for (const column of runsOf(
    byCentre,
    (a, b) => centreOf(b) - centreOf(a) < Math.max(a.width, b.width) / 2,
  )) {
    const em = most(column, ({ width }) => width)
    // A box may hold only the ink, so a character is taken to fill its square.
    const squares = column.map((word) => {
      const [width, height] = [
        Math.min(em, Math.max(word.width, word.height)),
        Math.max(word.height, Math.min(em, word.width)),
      ]
      const [x, y] = [centreOf(word) - width / 2, word.y + (word.height - height) / 2]
      return {
        word,
        square: { text: word.text, x, y, width, height, turn: 90, after: 'nothing' as const },
      }
    })
    squares.sort((a, b) => a.square.y - b.square.y)
    const gapOf = ({ square: a }: (typeof squares)[0], { square: b }: (typeof squares)[0]) =>
      (b.y - a.y - a.height) / Math.max(a.width, b.width)
    for (const line of runsOf(squares, (a, b) => gapOf(a, b) < 0.9)) {
      // The cells of a table may have one character each, but have some space between them.
      const isSolid = line.filter(
        (item, index) => index > 0 && gapOf(line[index - 1] ?? item, item) < 0.12,
      ).length
      const length = sum(line, ({ word }) => (isUnspaced(word) ? word.text.length : 0))
      if (length < 2 || isSolid < (line.length - 1) / 3) continue
      // A comma sits in the corner of its square.
      const width = most(line, ({ square }) => square.width)
      const x = median(line.map(({ word }) => centreOf(word))) - width / 2
      for (const [index, { word, square }] of line.entries()) {
        const end = Math.max(square.y + square.height, line[index + 1]?.square.y ?? 0)
        turned.set(word, { ...square, x, width, height: end - square.y, em: width })
      }
    }
  }
  return [...words.filter((word) => !turned.has(word)), ...turned.values()]
}
