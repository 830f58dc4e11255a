import { byId } from './dom.js'
import { characters, fold, MAX_DRAWN } from './excerpt.js'

/** A longer text is folded: the area has its start and end, and a note stands for the rest. */
const MAX_EDITED_BYTES = 100_000
const FOLDED_LENGTH = 2000

// Bytes, since emoji and Japanese take longer to lay out than as many letters.
const isTooLong = (text) => new Blob([text]).size > MAX_EDITED_BYTES
const hasLongLine = (text) => text.split('\n').some((line) => line.length > MAX_DRAWN)

/** A text area that stays quick, however long its text is. */
export class Editor {
  #area
  #note
  #usualWrap
  #onEdit
  #onReplace
  /** Of a folded text: the part that is hidden, and the note in its place. */
  #folded

  /** `onReplace` is called before an edit that Ctrl+Z cannot undo. */
  constructor(id, onEdit, onReplace) {
    this.#area = byId(id)
    this.#note = byId(`${id}-held`)
    this.#usualWrap = this.#area.wrap
    this.#onEdit = onEdit
    this.#onReplace = onReplace
    // The area itself is replaced, so its events are heard on the way up.
    const on = (type, listener) =>
      this.#area.parentElement.addEventListener(type, (event) => {
        if (event.target === this.#area) listener(event)
      })
    on('input', () => {
      this.#showNote()
      onEdit()
    })
    on('paste', (event) => this.#beforeInsert(event, event.clipboardData.getData('text/plain')))
    on('beforeinput', (event) => {
      if (this.#cutsIntoFold(event.inputType)) event.preventDefault()
      else this.#beforeInsert(event, event.data)
    })
    on('copy', (event) => this.#copy(event))
    on('cut', (event) => this.#copy(event))
    this.#note.querySelector('button').onclick = () => this.#edit('')
  }

  get value() {
    return this.#unfold(this.#area.value)
  }

  set value(text) {
    // An old area's history would let Ctrl+Z apply the edits of one text to another.
    const area = this.#area.cloneNode()
    this.#folded = isTooLong(text) ? fold(text, FOLDED_LENGTH) : undefined
    area.value = this.#folded?.shown ?? text
    this.#area.replaceWith(area)
    this.#area = area
    this.#wrapFor(area.value)
    this.#showNote()
  }

  #unfold(text) {
    return this.#folded ? text.replace(this.#folded.note, () => this.#folded.hidden) : text
  }

  #edit(text) {
    this.#onReplace()
    this.value = text
    this.#area.focus()
    this.#onEdit()
  }

  #wrapFor(text) {
    this.#area.wrap = hasLongLine(text) ? 'off' : this.#usualWrap
  }

  #showNote() {
    const { length } = this.value
    this.#note.hidden = length === this.#area.value.length
    this.#note.querySelector('span').textContent =
      `${characters(length)}: all are read, but only the start and the end can be edited here.`
  }

  /** The area's text with `inserted` in place of the selection. */
  #with(inserted) {
    const { value, selectionStart, selectionEnd } = this.#area
    return value.slice(0, selectionStart) + inserted + value.slice(selectionEnd)
  }

  /** The browser lays out what is inserted before it fires `input`. */
  #beforeInsert(event, inserted) {
    if (!inserted || this.#cutsIntoFold()) return
    const text = this.#with(inserted)
    if (!isTooLong(text)) return this.#wrapFor(text)
    event.preventDefault()
    this.#edit(this.#unfold(text))
  }

  /** Whether an edit would damage the note of a fold, and so lose all that it stands for. */
  #cutsIntoFold(inputType = '') {
    const { value, selectionStart, selectionEnd } = this.#area
    const start = this.#folded ? value.indexOf(this.#folded.note) : -1
    if (start < 0 || inputType.startsWith('history')) return false
    const end = start + this.#folded.note.length
    if ([selectionStart, selectionEnd].some((at) => start < at && at < end)) return true
    if (selectionStart !== selectionEnd) return false
    if (inputType.endsWith('Backward')) return selectionStart === end
    return inputType.endsWith('Forward') && selectionStart === start
  }

  #copy(event) {
    const { value, selectionStart, selectionEnd } = this.#area
    const selected = value.slice(selectionStart, selectionEnd)
    const whole = this.#unfold(selected)
    if (whole === selected) return
    event.preventDefault()
    event.clipboardData.setData('text/plain', whole)
    if (event.type === 'cut') this.#edit(this.#with(''))
  }
}
