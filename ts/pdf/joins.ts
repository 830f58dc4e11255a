// Numbers that the library has joined from two runs, which show when its words are looked up among the
// runs that the page draws.
import type { ParsedPage, TextItem, WordBox } from '@llamaindex/liteparse-wasm'
import { asSuperscript } from './layout/raised.js'
import type { PrintedWord } from './layout/word.js'
import { type Runs, STEP } from './sight/runs.js'

/** What the runs tell of a word. `text` has its raised digits as superscripts. */
export type Join = Partial<
  Pick<PrintedWord, 'text' | 'mayHaveRaisedDigit' | 'isPlacedApart' | 'isPlacedInParts'>
>

/** Text between spaces, which the library may give in several boxes. */
interface Token {
  text: string
  boxes: WordBox[]
  item: TextItem
  /** How many characters of the page's tokens come before it. */
  at: number
}

/** The steps of each way in which a text at some place may be drawn. There is mostly one. */
type WaysOf = (text: string, at: number) => string[]

const UNEVEN = new RegExp(`[${STEP.up}${STEP.down}${STEP.uneven}]`)
const RAISED = new RegExp(`${STEP.up}[^${STEP.down}]*|^[^${STEP.up}]+(?=${STEP.down})`, 'g')
/** In heights of the line. Words that are further apart are not read as one number. */
const NEAR = 0.62

export function joinsOf(
  page: ParsedPage,
  runs: Runs | undefined,
  isFromChromium: boolean,
): Map<WordBox, Join> {
  const joins = new Map<WordBox, Join>()
  // The text layer of a scan is stretched to fit the picture.
  if (!runs || page.complexity?.fullPageImage) return joins
  const tell = (box: WordBox, join: Join) => joins.set(box, { ...joins.get(box), ...join })
  const tokens = tokensOf(page)
  // Chromium moves a glyph to kern it, and begins a block for each cell.
  const least = isFromChromium ? STEP.block : STEP.moved
  const waysOf = finderOf(tokens, runs, least)
  const hasUneven = UNEVEN.test(runs.steps)
  for (const token of tokens) {
    const { text, boxes } = token
    if (!/\d\D*\d/.test(text)) continue
    const shown = hasUneven ? shownTextOf(token, waysOf(text, token.at)) : text
    const isPlacedInParts = () =>
      waysOf(text, token.at).some((steps) => isBetweenDigits(text, partingOf(steps, least)))
    let end = 0
    for (const box of boxes) {
      end += box.text.length
      if (shown === undefined) tell(box, { mayHaveRaisedDigit: true })
      else if (shown !== text) tell(box, { text: shown.slice(end - box.text.length, end) })
      else if (text.length > 2) joins.set(box, { isPlacedInParts })
    }
  }
  for (const { boxes } of placedApartOf(tokens, waysOf, least)) {
    tell(boxes[0] as WordBox, { isPlacedApart: true })
  }
  return joins
}

const isBetweenDigits = (text: string, at: number) =>
  at > 0 && /^\d\d/.test(text.slice(at - 1, at + 1))

function tokensOf({ textItems }: ParsedPage): Token[] {
  const tokens: Token[] = []
  let at = 0
  for (const item of textItems) {
    let end = 0
    for (const box of item.words ?? []) {
      const start = item.text.indexOf(box.text, end)
      if (start !== end || end === 0) tokens.push({ text: '', boxes: [], item, at })
      const token = tokens.at(-1) as Token
      token.text += box.text
      token.boxes.push(box)
      at += box.text.length
      if (start >= 0) end = start + box.text.length
    }
  }
  return tokens
}

/** Equal texts are read in the order in which they are drawn, which tells 2503 from 250³ on one page. */
function finderOf(tokens: Token[], { characters, steps }: Runs, least: string): WaysOf {
  const read = tokens.map(({ text }) => text).join('')
  const starts = new Map(tokens.map(({ at, boxes }) => [at, boxes[0] as WordBox]))
  const placesIn = (all: string, text: string, mayPart: (at: number) => boolean) => {
    const places: number[] = []
    for (let at = all.indexOf(text); at >= 0; at = all.indexOf(text, at + 1)) {
      if (mayPart(at) && mayPart(at + text.length)) places.push(at)
    }
    return places
  }
  // The 99 that the page draws in 1999 is no token.
  const mayPartRun = (at: number) => !isBetweenDigits(characters, at) || steps.charAt(at) >= least
  const mayPartToken = (at: number) => at === read.length || starts.has(at)
  const search = (text: string): { ways: string[]; byPlace?: Map<number, string[]> } => {
    // How its first character follows the last word is no matter.
    const drawn = placesIn(characters, text, mayPartRun).map(
      (at) => STEP.none + steps.slice(at + 1, at + text.length),
    )
    const ways = [...new Set(drawn)]
    if (ways.length < 2) return { ways }
    const places = placesIn(read, text, mayPartToken)
    if (places.length !== drawn.length || goBack(places.map((at) => starts.get(at) as WordBox))) {
      return { ways }
    }
    const byPlace = new Map(places.map((at, index) => [at, drawn.slice(index, index + 1)]))
    return { ways, byPlace }
  }
  const known = new Map<string, ReturnType<typeof search>>()
  return (text, at) => {
    const found = known.get(text) ?? search(text)
    known.set(text, found)
    return found.byPlace?.get(at) ?? found.ways
  }
}

/** The library may give the parts of a line in another order. */
function goBack(boxes: WordBox[]): boolean {
  return boxes.some(({ x, y, height }, at) => {
    const last = boxes[at - 1]
    return last && x < last.x && Math.abs(y - last.y) < NEAR * height
  })
}

/** A token with its raised digits as superscripts. Nothing if it is not sure which they are. */
function shownTextOf({ text, item }: Token, ways: string[]): string | undefined {
  const uneven = ways.filter((steps) => UNEVEN.test(steps))
  if (uneven.length === 0) return text
  // A price that stands alone, such as 19.⁹⁹, is read rightly as it is.
  const cents = /\p{L}{4}/u.test(item.text)
    ? -1
    : /^\D*[\d.,']*\d[.,](?=\d\d\D*$)/.exec(text)?.[0].length
  let shown = text
  for (const { index, 0: run } of uneven.flatMap((steps) => [...steps.matchAll(RAISED)])) {
    const mark = text.slice(index, index + run.length)
    // Nor does a large currency sign raise the amount after it.
    const hasBase = /\d/.test(text.slice(0, index) + text.slice(index + run.length))
    if (!hasBase || index === cents || /^[.,]\d\d/.test(mark)) continue
    shown = shown.slice(0, index) + asSuperscript(mark) + shown.slice(index + run.length)
  }
  const isUnclear = (steps: string) =>
    steps.split('').some((step, at) => step === STEP.uneven && isBetweenDigits(shown, at))
  return uneven.some(isUnclear) || (shown !== text && ways.length > 1) ? undefined : shown
}

/** The one character that is set off more than any other, or -1. Some files place each glyph by itself. */
function partingOf(steps: string, least: string): number {
  const step = steps.includes(STEP.block) ? STEP.block : least
  const at = steps.indexOf(step)
  return at === steps.lastIndexOf(step) ? at : -1
}

/** The tokens that begin a run close after another token, with no space drawn between the two. */
function placedApartOf(tokens: Token[], waysOf: WaysOf, least: string): Token[] {
  const lastOf = (index: number) => tokens[index - 1] as Token
  const near = [...tokens.keys()].slice(1).filter((index) => {
    const { x, y, width, height } = lastOf(index).boxes.at(-1) as WordBox
    const next = tokens[index]?.boxes[0] as WordBox
    return Math.max(Math.abs(next.x - x - width), Math.abs(next.y - y)) < NEAR * height
  })
  const textAt = (index: number) => (tokens[index] as Token).text
  const isApart = (index: number) => {
    const { text, at } = lastOf(index)
    return waysOf(text + textAt(index), at).some((steps) => partingOf(steps, least) === text.length)
  }
  const isInNumber = (index: number) => /\d$/.test(textAt(index - 1)) && /^\d/.test(textAt(index))
  if (!near.some((index) => isInNumber(index) && isApart(index))) return []
  // Some files place each word of a sentence by itself, and so each part of 12 150,00.
  const prose = near.filter((index) => /^\p{Ll}{2}/u.test(textAt(index)))
  if (2 * prose.filter(isApart).length > prose.length) return []
  return near.filter(isApart).map((index) => tokens[index] as Token)
}
