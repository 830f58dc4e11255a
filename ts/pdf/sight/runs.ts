// The runs in which a page draws its text. The library joins them into words, and forgets where they met.
import type { Glyphs } from '../fonts.js'
import type { ResourceNames } from '../resources.js'
import { type Collision, collisionsOf } from './collisions.js'
import { type Drawing, offsetOf, type ShownText } from './drawing.js'

/** How a glyph follows the one that was drawn before it. A later step sets it off more. */
export const STEP = {
  none: '0',
  /** It is put at a place of its own, which may be mere kerning. */
  moved: '1',
  /** It begins a block of text, as a table's cell does. */
  block: '2',
  /** It is larger and lower, as the 7 of ⁴75. */
  down: 'd',
  /** It is smaller and higher, as the 3 of 250³. */
  up: 'u',
  /** It has another size or height, but is neither of those. */
  uneven: 'x',
} as const

export interface Runs {
  /** In the order in which they are drawn. */
  characters: string
  /** The `STEP` of each character. */
  steps: string
  /** For each character, one whose code is the lightness of its paint, out of 255. */
  shades: string
  collisions: Collision[]
  /** Whether some of the instructions cannot be unpacked, so that runs are missing. */
  isPartial?: boolean | undefined
}

/** Text is smaller than its neighbour if it has less than this share of its size. */
const SMALLER = 0.9
/** In ems: the least rise of a small glyph, the least of one of full size, and that of another line. */
const [RAISED, SHIFTED, NEXT_LINE] = [0.08, 0.15, 0.8]

/** Forms may draw each other in a circle, or many times over. */
export const [MAX_DEPTH, MAX_FORMS] = [8, 1000]
const MAX_GLYPHS = 1e6
/** A page with more is unclear enough. */
const MAX_COLLISIONS = 200

/** The runs of a page or a form, between the numbers of the forms that it draws. */
export type RunParts = (Runs | number)[]

export function noRuns(): Runs {
  return { characters: '', steps: '', shades: '', collisions: [] }
}

/** `glyphs` has those of each of the drawing's texts. */
export function runPartsOf(
  { blocks, inserts }: Drawing,
  glyphs: readonly Glyphs[],
  forms: ResourceNames,
): RunParts {
  let count = 0
  const runsIn = (some: ShownText[][]): Runs => {
    const [characters, steps]: [string[], string[]] = [[], []]
    let shades = ''
    let last: ShownText | undefined
    for (const block of some) {
      for (const text of block) {
        const { characters: coded } = glyphs[count++] as Glyphs
        const own = coded && (text.meaning ?? coded)
        characters.push(own)
        if (!own) continue
        const step = last ? stepOf(last, text, text === block[0]) : STEP.block
        steps.push(step.padEnd(own.length, STEP.none))
        shades += String.fromCharCode(Math.round(255 * text.lightness)).repeat(own.length)
        last = text
      }
    }
    const collisions = collisionsOf(some.flat(), characters)
    return { characters: characters.join(''), steps: steps.join(''), shades, collisions }
  }
  const parts = inserts.flatMap(({ name, at }, index) => [
    runsIn(blocks.slice(inserts[index - 1]?.at, at)),
    forms.get(name) ?? -1,
  ])
  return [...parts, runsIn(blocks.slice(inserts.at(-1)?.at))]
}

/** The runs of the page with an object's number, and of the forms in it. */
export function runsOfPage(page: number, parts: ReadonlyMap<number, RunParts>): Runs {
  const runs: Runs = noRuns()
  let forms = 0
  const add = (number: number, depth: number) => {
    for (const part of parts.get(number) ?? []) {
      if (typeof part !== 'number') {
        runs.characters += part.characters
        runs.steps += part.steps
        runs.shades += part.shades
        runs.isPartial ||= part.isPartial
        runs.collisions.push(...part.collisions.slice(0, MAX_COLLISIONS - runs.collisions.length))
      } else if (depth < MAX_DEPTH && runs.steps.length < MAX_GLYPHS && forms++ < MAX_FORMS) {
        add(part, depth + 1)
      }
    }
  }
  add(page, 0)
  return runs
}

function stepOf(last: ShownText, text: ShownText, beginsBlock: boolean): string {
  const sizeOf = ({ matrix }: ShownText) => Math.hypot(matrix[2], matrix[3])
  const scale = sizeOf(text) / sizeOf(last)
  const [along, across] = offsetOf(last, text)
  const rise = across / Math.max(scale, 1)
  if (Math.abs(rise) < NEXT_LINE) {
    if (scale < SMALLER) return rise > RAISED ? STEP.up : STEP.uneven
    if (1 / scale < SMALLER) return rise < -RAISED ? STEP.down : STEP.uneven
    if (Math.abs(rise) > SHIFTED) return STEP.uneven
  }
  return beginsBlock ? STEP.block : along === 0 ? STEP.none : STEP.moved
}
