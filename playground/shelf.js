import { element } from './dom.js'
import { EXAMPLES } from './examples.js'

const isSame = (one, other) =>
  one.reply === other.reply && one.schema === other.schema && !one.cut === !other.cut

/** The buttons that load a text: the examples, and the visitor's own texts that one replaced. */
export class Shelf {
  #list
  #editors
  #own
  /** The index of the visitor's text that is being edited, if it has a button already. */
  #editing

  /** `editors` can `read` and `load` a text. `saved` is an earlier `state`. */
  constructor(list, editors, saved) {
    this.#list = list
    this.#editors = editors
    this.#own = saved?.own ?? []
    this.#editing = saved?.editing
    list.append(...EXAMPLES.map((example) => this.#button(example.name, () => example)))
    for (const index of this.#own.keys()) this.#addOwnButton(index)
  }

  get state() {
    return { own: this.#own, editing: this.#editing }
  }

  /** Presses the button of the text that the editors hold, and returns it if it is an example. */
  mark(text) {
    const example = EXAMPLES.find((each) => isSame(each, text))
    const name = this.#editing === undefined ? example?.name : ownName(this.#editing)
    for (const button of this.#list.children) {
      button.setAttribute('aria-pressed', button.textContent === name)
    }
    return example
  }

  /** Keeps what the editors hold under its button, so that later edits leave it as it is. */
  setAside() {
    this.#keep()
    this.#editing = undefined
  }

  /** Gives what the editors hold a button, unless it is an example or is blank. */
  #keep() {
    const { reply, schema, cut } = this.#editors.read()
    const text = { reply, schema, cut }
    if (this.#editing !== undefined) {
      this.#own[this.#editing] = text
    } else if ((reply || schema) && !EXAMPLES.some((example) => isSame(example, text))) {
      this.#addOwnButton(this.#own.push(text) - 1)
    }
  }

  #addOwnButton(index) {
    const button = this.#button(ownName(index), () => this.#own[index], index)
    // First in the row, where a phone shows it without scrolling.
    this.#list.insertBefore(button, this.#list.children[index])
  }

  #button(name, textOf, ownIndex) {
    const button = element('button', { type: 'button' }, name)
    button.classList.toggle('own', ownIndex !== undefined)
    button.onclick = () => {
      this.#keep()
      this.#editing = ownIndex
      this.#editors.load(textOf())
    }
    return button
  }
}

const ownName = (index) => (index === 0 ? 'Your text' : `Your text ${index + 1}`)
