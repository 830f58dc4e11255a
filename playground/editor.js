import { byId } from './dom.js'
import { characters, excerpt, MAX_DRAWN } from './excerpt.js'

const MAX_EDITED = 100_000
const PREVIEW = 2000

const isEditable = (text) =>
  text.length <= MAX_EDITED && text.split('\n').every((line) => line.length <= MAX_DRAWN)

/** A text area that stays quick: a text too long to lay out is held here, and shown in part. */
export class Editor {
  #area
  #note
  #held

  constructor(id, onEdit) {
    const area = byId(id)
    this.#area = area
    this.#note = byId(`${id}-held`)
    const edit = (text) => {
      this.value = text
      onEdit()
    }
    // The browser lays out what is inserted before it fires `input`.
    const intercept = (event, inserted) => {
      const { value, selectionStart, selectionEnd } = area
      const isHeld = this.#held !== undefined
      const text = isHeld
        ? inserted
        : value.slice(0, selectionStart) + inserted + value.slice(selectionEnd)
      if (!inserted || (!isHeld && isEditable(text))) return
      event.preventDefault()
      edit(text)
    }
    area.oninput = onEdit
    area.onpaste = (event) => intercept(event, event.clipboardData.getData('text/plain'))
    area.addEventListener('beforeinput', (event) => {
      if (this.#held === undefined) intercept(event, event.data)
    })
    this.#note.querySelector('button').onclick = () => {
      edit('')
      area.focus()
    }
  }

  get value() {
    return this.#held ?? this.#area.value
  }

  set value(text) {
    const isHeld = !isEditable(text)
    this.#held = isHeld ? text : undefined
    this.#area.value = isHeld ? excerpt(text, PREVIEW) : text
    this.#area.readOnly = isHeld
    this.#note.hidden = !isHeld
    this.#note.querySelector('span').textContent =
      `${characters(text.length)}: all are read, but they are too many to edit here.`
  }
}
