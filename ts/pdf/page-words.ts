// From what the PDF library knows of a page to the words that the page shows.
import type { AnnotationRect, ParsedPage, TextItem } from '@llamaindex/liteparse-wasm'
import { advanceOf } from '../extract/document.js'
import { emOf, most, type PrintedWord, type Rectangle, RIGHT_TO_LEFT, sum } from './layout/word.js'
import { inVisualPieces, withLigaturesInOrder } from './right-to-left.js'

/** Text at a greater angle to its neighbours is a stamp or a watermark. Faked italics lean by less. */
export const MAX_TILT = 22
export const DIAGONAL = 45

/** The flag of a form field whose value is shown as dots. */
const PASSWORD_FIELD = 1 << 13

export function turnOf({ rotation }: TextItem): number {
  const quarters = Math.round(rotation / 90)
  return Math.abs(rotation - 90 * quarters) > MAX_TILT ? DIAGONAL : (quarters % 4) * 90
}

/** The degrees by which most of a page's text is turned. */
export function mainTurnOf({ textItems }: ParsedPage): number {
  const lengthAt = (turn: number) =>
    sum(textItems, (item) => (turnOf(item) === turn ? item.text.length : 0))
  return [0, 90, 180, 270].reduce((best, turn) => (lengthAt(turn) > lengthAt(best) ? turn : best))
}

export function wordsOf(page: ParsedPage, isFromChromium: boolean): PrintedWord[] {
  const tallestOf = ({ words = [] }: TextItem) =>
    most(words, ({ text, height }) => (RIGHT_TO_LEFT.test(text) ? height : 0))
  const byFontSize = new Map<number | undefined, number>()
  for (const item of isFromChromium ? page.textItems : []) {
    byFontSize.set(item.fontSize, Math.max(tallestOf(item), byFontSize.get(item.fontSize) ?? 0))
  }
  const items = page.textItems.map((item) => {
    const onPage = byFontSize.get(item.fontSize)
    // Fonts of one size differ by a fifth in the height of their lines.
    // Chromium's codes do not line up with its characters.
    const coded = isFromChromium ? { ...item, charCodes: [] } : item
    return wordsOfItem(coded, onPage && Math.max(tallestOf(item), 0.8 * onPage))
  })
  return withEntries(inVisualPieces(items, isFromChromium).flat(), page)
}

function wordsOfItem(item: TextItem, lineHeight: number | undefined): PrintedWord[] {
  const turn = turnOf(item)
  const boxes = turn !== DIAGONAL && item.words?.length ? item.words : [item]
  const lengthOf = ({ width, height }: Rectangle) => (turn % 180 === 0 ? width : height)
  const em = emOf(boxes.map((box) => ({ text: box.text, length: lengthOf(box) })))
  const isDoubled = turn === 0 && hasDoubledCharacters(item, em)
  const spelt = withLigaturesInOrder(item)
  let end = 0
  const shown = boxes.filter(
    ({ text, x, y, width, height }) => text.trim() && Number.isFinite(x + y + width + height),
  )
  return shown.map(({ text, x, y, width, height }, index) => {
    const start = item.text.indexOf(text, end)
    const after = index === 0 || start < 0 ? undefined : start === end ? 'nothing' : 'space'
    if (start >= 0) end = start + text.length
    const inOrder = start < 0 ? text : spelt.slice(start, end)
    const single = isDoubled ? text.replace(/(.)\1/g, '$1') : inOrder
    return {
      text: single,
      x,
      y,
      width,
      height,
      turn,
      after,
      em: isDoubled ? 2 * em : em,
      lineHeight,
    }
  })
}

/** Bold may be faked by printing each character twice: "BBoonndd" is then as wide as "Bond". */
function hasDoubledCharacters({ text, height }: TextItem, em: number): boolean {
  if (!/^(?:(\S)\1 *){3,}$/.test(text) || new Set(text).size < 2) return false
  // 112233 may be a real number in a narrow font, and 11..5500 is none.
  return em < (/^\d+$/.test(text) ? 0.45 : 0.6) * height
}

/** Adds what was entered in a form or typed on the page, where the page's own text lacks it. */
function withEntries(
  words: PrintedWord[],
  { formFields = [], annotations = [] }: ParsedPage,
): PrintedWord[] {
  if (formFields.length + annotations.length === 0) return words
  const isIn = (box: AnnotationRect, { x, y, width, height }: Rectangle) =>
    Math.abs(x + width / 2 - box.x - box.width / 2) < box.width / 2 &&
    Math.abs(y + height / 2 - box.y - box.height / 2) < box.height / 2
  const squeezed = (text: string) => [...text.replace(/[^\p{L}\p{N}]/gu, '')].sort().join('')
  const entries: PrintedWord[] = []
  const ticks: AnnotationRect[] = []
  for (const { type, rect, value, checked, selectedOptions, fieldFlags } of formFields) {
    if (!rect?.width) continue
    if (type === 'checkbox' || type === 'radio') {
      ticks.push(rect)
      entries.push({ ...rect, text: checked ? '[x]' : '[ ]', turn: 0, em: rect.height })
    } else if (['text', 'combobox', 'listbox'].includes(type) && !(fieldFlags & PASSWORD_FIELD)) {
      // A field may draw its value in another form, such as 1,250.00 for 1250.
      const isDrawn = () => words.some((word) => isIn(rect, word) && squeezed(word.text) !== '')
      const text = selectedOptions.join(', ') || value
      if (text && !isDrawn()) entries.push(...typedIn(rect, text))
    }
  }
  for (const { subtype, rect, contents } of annotations) {
    if (subtype !== 'freetext' || !rect || !contents) continue
    const drawn = words.filter((word) => isIn(rect, word)).map(({ text }) => text)
    if (squeezed(drawn.join('')) !== squeezed(contents)) entries.push(...typedIn(rect, contents))
  }
  // A tick is drawn as some character of a font of symbols.
  const isTick = (word: PrintedWord) =>
    word.text.length === 1 && ticks.some((rect) => isIn(rect, word))
  return [...words.filter((word) => !isTick(word)), ...entries]
}

/** One word for each line of a text, since nothing says where in its box the words are. */
function typedIn(box: AnnotationRect, text: string): PrintedWord[] {
  const lines = text
    .split(/[\r\n]+/)
    .map((line) => line.trim())
    .filter(Boolean)
  const height = box.height / lines.length
  const em = Math.min(height, 10)
  return lines.map((text, index) => {
    const width = Math.min(box.width, 1.2 * em * advanceOf(text))
    return { text, x: box.x, y: box.y + index * height, width, height, turn: 0, em }
  })
}

/** Moves a word from a page that was turned upright back to the page as it is displayed. */
export function turnedBack(word: PrintedWord, turn: number, upright: ParsedPage): PrintedWord {
  let { x, y, width, height } = word
  let [pageWidth, pageHeight] = [upright.width, upright.height]
  for (let turned = 0; turned < turn; turned += 90) {
    ;[x, y, width, height] = [pageHeight - y - height, x, height, width]
    ;[pageWidth, pageHeight] = [pageHeight, pageWidth]
  }
  return { ...word, x, y, width, height, turn: (word.turn + turn) % 360 }
}
