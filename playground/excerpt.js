/**
 * A browser lays out every character that it is given, and wraps one long line of emoji or
 * Japanese in quadratic time. So no block of the page is given more than this.
 */
export const MAX_DRAWN = 20_000

/** Room for the note, so that an excerpt is within its limit and is never cut again. */
const NOTE_LENGTH = 40

export const characters = (number) => `${number.toLocaleString('en')} characters`

/** A text, or its start and end with a note between them if it is longer than `limit`. */
export function excerpt(text, limit = MAX_DRAWN) {
  return text.length <= limit ? text : fold(text, limit).shown
}

/** The excerpt of a text that is longer than `limit`, the note in it, and what that stands for. */
export function fold(text, limit) {
  const half = Math.floor((limit - NOTE_LENGTH) / 2)
  // Without the half of an emoji that a cut may leave.
  const start = text.slice(0, half).replace(/[\ud800-\udbff]$/, '')
  const end = text.slice(-half).replace(/^[\udc00-\udfff]/, '')
  const hidden = text.slice(start.length, text.length - end.length)
  const note = ` ⋯ ${characters(hidden.length)} not shown ⋯ `
  return { shown: start + note + end, note, hidden }
}
