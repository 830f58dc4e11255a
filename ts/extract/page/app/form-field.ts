import { pathText } from '../../../data/wording.js'
import type { FieldKind } from '../work/column.js'
import { readTyped, type Typed, typeOf, type ValueType } from '../work/typed.js'
import { button, element, filled } from './dom.js'
import { valueText } from './lines.js'

const TYPE_NAMES: Record<ValueType, string> = {
  text: 'Text',
  number: 'Number',
  date: 'Date',
  boolean: 'True or false',
  null: 'No value',
  json: 'List or object',
  absent: 'Leave out',
}

/** The input for one value. Its type changes only by the menu beside it, or by an offer that is taken. */
export class FormField {
  readonly element: HTMLElement
  readonly #text = element('textarea', { rows: 1, dir: 'auto', spellcheck: false })
  readonly #truth = element('select', {}, new Option(''), new Option('true'), new Option('false'))
  readonly #type = element('select')
  readonly #problem = element('p', { className: 'problem', role: 'alert' })
  /** What the field holds until its inputs are touched. */
  #settled: { value: unknown } | undefined

  /** `start` is its value so far. One that does not exist yet has none. */
  constructor(
    readonly kind: FieldKind,
    readonly start: { value: unknown } | undefined,
    mayLeaveOut: boolean,
  ) {
    const name = kind.path.length > 0 ? pathText(kind.path) : 'New value'
    const types = Object.entries(TYPE_NAMES).filter(([type]) => mayLeaveOut || type !== 'absent')
    const options = types.map(([type, text]) => new Option(text, type))
    filled(this.#type, [element('option', { value: '', hidden: true }, 'Type…'), ...options])
    this.#type.ariaLabel = kind.path.length > 0 ? `Type of ${name}` : 'Type'
    this.#text.ariaLabel = this.#truth.ariaLabel = name
    const label = element('span', { className: 'key', ariaHidden: 'true' }, name)
    const inputs = [this.#text, this.#type, this.#problem]
    this.element = element('div', { className: 'field' }, label, ...inputs)
    this.element.oninput = () => {
      this.#settled = undefined
      this.#update()
    }
    this.#type.value = kind.type ?? ''
    if (start) this.#put(start.value)
    this.#update()
  }

  focus(): void {
    const input = [this.#text, this.#truth].find((each) => each.offsetParent) ?? this.#type
    input.focus()
    this.#text.select()
  }

  /** The value, or `undefined` after it has shown why there is none. */
  read(): { value: unknown } | undefined {
    const typed = this.#settled ?? this.#typed()
    if ('value' in typed) return typed
    const offers = (typed.offers ?? []).map((value) =>
      button(typeof value === 'string' ? `The text “${value}”` : String(value), () => {
        this.#put(value)
        this.#update()
        this.#text.form?.requestSubmit()
      }),
    )
    filled(this.#problem, [typed.problem, ...offers])
    this.#text.ariaInvalid = 'true'
    return undefined
  }

  #typed(): Typed {
    const type = this.#type.value as ValueType | ''
    const text = type === 'boolean' ? this.#truth.value : this.#text.value
    if (text === '' && this.#blank) return this.#blank
    if (type === '') return { problem: 'Choose the type of this value.' }
    // A text area turns every line end into a line feed.
    const hadReturns = typeof this.start?.value === 'string' && this.start.value.includes('\r\n')
    return readTyped(hadReturns ? text.replaceAll('\n', '\r\n') : text, type)
  }

  /** What an empty input stands for, which its placeholder shows. */
  get #blank(): { value: unknown } | undefined {
    const type = this.#type.value
    if (type !== (this.kind.type ?? '')) return undefined
    // Text that is wiped out stays text.
    return type === 'text' && typeof this.start?.value === 'string' ? undefined : this.kind.blank
  }

  #put(value: unknown): void {
    this.#settled = { value }
    if (value === null || value === undefined) return
    const type = typeOf(value)
    this.#type.value = type === 'date' && this.kind.type === 'text' ? 'text' : type
    this.#truth.value = String(value)
    this.#text.value = typeof value === 'string' ? value : JSON.stringify(value)
  }

  #update(): void {
    const type = this.#type.value
    const blank = this.#settled ?? this.#blank
    if (type === 'boolean') this.#text.replaceWith(this.#truth)
    else this.#truth.replaceWith(this.#text)
    this.#text.hidden = type === 'null' || type === 'absent'
    this.#text.placeholder = blank ? blankText(blank.value) : type === 'date' ? 'YYYY-MM-DD' : ''
    this.#text.ariaInvalid = null
    this.#problem.replaceChildren()
  }
}

function blankText(value: unknown): string {
  return value === undefined ? 'left out' : value === null ? 'no value' : valueText(value)
}
