// From what the PDF library knows of a page to the words that the page shows.
import type {
  AnnotationRect,
  FormField,
  ParsedPage,
  TextItem,
  WordBox,
} from '@llamaindex/liteparse-wasm'
import { advanceOf } from '../extract/document.js'
import type { Join } from './joins.js'
import { emOf, most, type PrintedWord, type Rectangle, RIGHT_TO_LEFT, sum } from './layout/word.js'
import { inVisualPieces, withLigaturesInOrder, wordsLeftBackwards } from './right-to-left.js'
import { withRules } from './rules.js'
import { itemsWithSmallDigits } from './small-digits.js'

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

export function wordsOf(
  page: ParsedPage,
  joins: Map<WordBox, Join>,
  isFromChromium: boolean,
): PrintedWord[] {
  const tallestOf = ({ words = [] }: TextItem) =>
    most(words, ({ text, height }) => (RIGHT_TO_LEFT.test(text) ? height : 0))
  const byFontSize = new Map<number | undefined, number>()
  for (const item of isFromChromium ? page.textItems : []) {
    byFontSize.set(item.fontSize, Math.max(tallestOf(item), byFontSize.get(item.fontSize) ?? 0))
  }
  const mixed = itemsWithSmallDigits(page)
  const items = page.textItems.map((item, index) => {
    const onPage = byFontSize.get(item.fontSize)
    // Fonts of one size differ by a fifth in the height of their lines.
    const words = wordsOfItem(
      item,
      joins,
      isFromChromium,
      onPage && Math.max(tallestOf(item), 0.8 * onPage),
    )
    if (words[0] && page.textItems[index - 1]?.trailingSpaceGenerated) words[0].after = 'gap'
    const isSettled = () => item.words?.some((box) => joins.get(box)?.text)
    if (mixed.has(item) && !isSettled()) {
      for (const word of words) word.mayHaveRaisedDigit = /\d/.test(word.text)
    }
    return words
  })
  return withRules(withEntries(inVisualPieces(items, isFromChromium).flat(), page), page)
}

function wordsOfItem(
  item: TextItem,
  joins: Map<WordBox, Join>,
  isFromChromium: boolean,
  lineHeight: number | undefined,
): PrintedWord[] {
  const turn = turnOf(item)
  const boxes = turn !== DIAGONAL && item.words?.length ? item.words : [item]
  const lengthOf = ({ width, height }: Rectangle) => (turn % 180 === 0 ? width : height)
  const em = emOf(boxes.map((box) => ({ text: box.text, length: lengthOf(box) })))
  const isDoubled = turn === 0 && hasDoubledCharacters(item, em)
  const spelt = isFromChromium ? item.text : withLigaturesInOrder(item)
  const backwards = wordsLeftBackwards(item)
  let end = 0
  const shown = boxes.filter(
    ({ text, x, y, width, height }) => text.trim() && Number.isFinite(x + y + width + height),
  )
  return shown.map((box, index) => {
    const { text, x, y, width, height } = box
    const start = item.text.indexOf(text, end)
    const last = start < 0 ? undefined : shown[index - 1]
    const after = last && (start > end ? 'space' : hasLostSpace(last, box) ? 'gap' : 'nothing')
    if (start >= 0) end = start + text.length
    const inOrder = start < 0 ? text : spelt.slice(start, end)
    const single = isDoubled ? text.replace(/(.)\1/g, '$1') : inOrder
    // The box of an ideograph may hold only its ink, which leaves a gap beside a narrow one such as 日.
    const isInk = turn === 0 && /^\p{sc=Han}$/u.test(text) && height < (item.fontHeight ?? 0)
    const margin = isInk ? Math.max((item.fontHeight ?? 0) - width, 0) / 2 : 0
    return {
      text: single,
      x: x - margin,
      y,
      width: width + 2 * margin,
      height,
      turn,
      after,
      em: isDoubled ? 2 * em : em,
      lineHeight,
      isBackwards: backwards.includes(text),
      ...joins.get(box),
    }
  })
}

/** The library joins words that are a point or two apart, which in small or italic print is a space. */
function hasLostSpace(last: WordBox, word: WordBox): boolean {
  const pair = `${last.text} ${word.text}`
  if (/\p{sc=Hebrew}{2} \p{sc=Hebrew}{2}/u.test(pair)) return true
  // The boxes of other scripts may hold only their ink.
  const gap = word.x - last.x - last.width
  return (
    !/[\u0590-\u1cff\u2e80-\uffff]/.test(pair) && gap > 0.13 * Math.max(last.height, word.height)
  )
}

/** Bold may be faked by printing each character twice: "BBoonndd" is then as wide as "Bond". */
function hasDoubledCharacters({ text, height }: TextItem, em: number): boolean {
  if (!/^(?:(\S)\1 *){3,}$/.test(text) || new Set(text).size < 2) return false
  // 112233 may be a real number in a narrow font, and 11..5500 is none.
  return em < (/^\d+$/.test(text) ? 0.45 : 0.6) * height
}

/** The letters and digits of a text, in an order that does not depend on how it is read. */
export function squeezed(text: string): string {
  return [...text.replace(/[^\p{L}\p{N}]/gu, '')].sort().join('')
}

/** What was typed or chosen in a field. Nothing for a field that shows no such text. */
export function entryOf({
  type,
  value,
  selectedOptions,
  fieldFlags,
}: FormField): string | undefined {
  const isShown = ['text', 'combobox', 'listbox'].includes(type) && !(fieldFlags & PASSWORD_FIELD)
  return isShown ? selectedOptions.join(', ') || (value ?? '') : undefined
}

/** Adds the entries of a form, and what was typed on the page where its own text lacks that. */
function withEntries(
  words: PrintedWord[],
  { formFields = [], annotations = [] }: ParsedPage,
): PrintedWord[] {
  if (formFields.length + annotations.length === 0) return words
  const isIn = (box: AnnotationRect, { x, y, width, height }: Rectangle) =>
    Math.abs(x + width / 2 - box.x - box.width / 2) < box.width / 2 &&
    Math.abs(y + height / 2 - box.y - box.height / 2) < box.height / 2
  const entries: PrintedWord[] = []
  const ticks: AnnotationRect[] = []
  for (const field of formFields) {
    const { type, rect, checked } = field
    if (!rect?.width) continue
    if (type === 'checkbox' || type === 'radio') {
      ticks.push(rect)
      entries.push({ ...rect, text: checked ? '[x]' : '[ ]', turn: 0, em: rect.height })
    } else entries.push(...typedIn(rect, entryOf(field) ?? ''))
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
