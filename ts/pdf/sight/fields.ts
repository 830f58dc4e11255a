// Form fields, and the printed text that lies under them.
import type { FormField, ParsedPage } from '@llamaindex/liteparse-wasm'
import type { Rectangle } from '../layout/word.js'
import { entryOf, squeezed } from '../page-words.js'
import type { Appearance } from './appearances.js'
import { holdsMiddleOf, type Mark, type MarkIndex, marksOf, sharedWidthOf } from './marks.js'
import { isWriting } from './overprints.js'

/** Gives `'unshown'` for a hidden field, and nothing for one whose drawing is missing or cannot be read. */
export type AppearanceOf = (field: FormField) => Appearance | 'unshown' | undefined

export interface ShownFields {
  /** Without the fields that the page's words already spell, or that are not shown. */
  formFields: FormField[]
  /** The marks that an opaque field hides, or has been mixed with. */
  covered: Mark[]
  /** The fields that lie over other text. */
  overlaid: Rectangle[]
}

const textOf = (marks: readonly Mark[]) => marks.map(({ text }) => text).join(' ')

export function shownFieldsOf(
  { formFields = [], textItems }: ParsedPage,
  marks: MarkIndex,
  appearanceOf: AppearanceOf,
): ShownFields {
  const shown: ShownFields = { formFields: [], covered: [], overlaid: [] }
  const words = formFields.length > 0 ? textItems.flatMap(marksOf) : []
  for (const field of formFields) {
    const [{ rect }, entry] = [field, entryOf(field)]
    if (!rect || entry === undefined) {
      shown.formFields.push(field)
      continue
    }
    const appearance = appearanceOf(field)
    if (appearance === 'unshown') continue
    const there = words.filter((word) => holdsMiddleOf(rect, word) && squeezed(word.text))
    const read = textOf(there)
    // A field may draw its value in another form, such as 1,250.00 for 1250.
    const forms = [entry, appearance?.characters ?? ''].filter(squeezed)
    if (forms.some((form) => squeezed(form) === squeezed(read))) continue

    // A long entry runs out of its box.
    const runsOut = (form: string) => read && holds(form, read) && holds(textOf(words), form)
    if (forms.some(runsOut)) continue

    const isRead = forms.some((form) => holds(read, form))
    if (appearance?.isOpaque) {
      // A label may reach into the field, and that part of it shows.
      const isInside = (mark: Mark) =>
        holdsMiddleOf(rect, mark) && sharedWidthOf(rect, mark) > mark.width - 0.3 * mark.size
      const inside = marks.touching(rect).filter(isInside)
      shown.covered.push(...inside)
      const gone = textOf(inside)
      if (!isRead || forms.some((form) => holds(gone, form))) shown.formFields.push(field)
      if (entry && /\d/.test(read)) shown.overlaid.push(rect)
    } else if (entry && !isRead) {
      shown.formFields.push(field)
      // Without a drawing of its own, a field hides no label.
      if (/\d/.test(read) || (appearance && there.some(isWriting))) shown.overlaid.push(rect)
    }
  }
  return shown
}

/** Whether a text has the letters and digits of an entry, and not as a part of a longer number. */
function holds(text: string, entry: string): boolean {
  const lettersOf = (text: string) => text.replace(/[^\p{L}\p{N}]/gu, '')
  const words = text.split(' ').map(lettersOf)
  const [all, own] = [words.join(''), lettersOf(entry)]
  const ends = [0]
  for (const { length } of words) ends.push((ends.at(-1) as number) + length)
  const mayPart = (at: number) => ends.includes(at) || !/\d\d/.test(all.slice(at - 1, at + 1))
  for (let at = all.indexOf(own); at >= 0; at = all.indexOf(own, at + 1)) {
    if (mayPart(at) && mayPart(at + own.length)) return true
  }
  return false
}
