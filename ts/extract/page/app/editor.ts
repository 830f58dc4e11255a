import { isRecord } from '../../../options/check-options.js'
import { valueAt } from '../../../output/values.js'
import { withValueAt } from '../../walk.js'
import type { AnswerNode } from '../work/answer-node.js'
import { columnOf, fieldKindsOf, itemsOf, kindOf } from '../work/column.js'
import { editsTo, type WorkEdit } from '../work/work.js'
import { button, byId, type DomChild, element, filled } from './dom.js'
import { FormField } from './form-field.js'

/** Where a new item goes, and what is known of it. */
export interface Addition {
  list: AnswerNode
  at: number
  /** The key of the question that it answers. */
  doubt?: string
  /** The source's text for it. */
  quote?: string
  value?: unknown
}

/** What one use of the form shows and does. */
interface FormPlan {
  heading: string
  fields: FormField[]
  /** What the fields are written into. Further fields can be added if it is an object. */
  base: unknown
  above?: DomChild[]
  /** A button beside the usual two. */
  other?: DomChild
  editsFor(value: unknown): WorkEdit[]
}

/** What takes no input while the form is open, so that nothing typed is lost or left out of a file. */
const OTHER_PARTS = ['summary', 'history', 'saving', 'sign-off', 'doubt', 'filters', 'values']

/** The form for corrections. It lies beside the source, which has to be read while typing. */
export class Editor {
  readonly #form = byId<HTMLFormElement>('editor')

  /** `onClose` gets no edits if the form was cancelled or nothing differs. */
  constructor(readonly onClose: (edits: WorkEdit[]) => void) {
    this.#form.onkeydown = (event) => {
      const isPlainEnter = event.key === 'Enter' && !event.shiftKey && !event.isComposing
      if (!isPlainEnter || event.target instanceof HTMLButtonElement) return
      event.preventDefault()
      this.#form.requestSubmit()
    }
  }

  get isOpen(): boolean {
    return !this.#form.hidden
  }

  correctValue(node: AnswerNode): void {
    const { record } = node
    const mayLeaveOut = node.parent !== undefined && !node.isItem
    this.#open({
      heading: `Correct ${node.label() || 'the answer'}`,
      fields: [new FormField(kindOf(columnOf(node)), { value: node.value }, mayLeaveOut)],
      base: undefined,
      other: isRecord(record.held) && button('All fields', () => this.correctRecord(record)),
      editsFor: (value) =>
        value === undefined ? [{ kind: 'delete', node: node.id, on: true }] : editsTo(node, value),
    })
  }

  /** Its fields, with those that only other records have. Lists are corrected item by item. */
  correctRecord(record: AnswerNode): void {
    const base = record.value
    const fields = fieldKindsOf(columnOf(record)).flatMap((kind) => {
      const value = valueAt(base, kind.path)
      const isShown = kind.path.length > 0 && !(Array.isArray(value) && value.length > 0)
      return isShown ? new FormField(kind, { value }, value === undefined) : []
    })
    const heading = `Correct ${record.label() || 'the document’s fields'}`
    this.#open({ heading, fields, base, editsFor: (value) => editsTo(record, value) })
  }

  add({ list, at, doubt, quote, value }: Addition, isPlain = false): void {
    const items = [...itemsOf(columnOf(list)), ...(value === undefined ? [] : [value])]
    const hasFields = items.length === 0 ? !isPlain : items.some(isRecord)
    const kinds = fieldKindsOf(items).filter(({ path }) => path.length > 0 || !hasFields)
    const fields = kinds.map((kind) => {
      const start = value === undefined ? undefined : { value: valueAt(value, kind.path) }
      return new FormField(kind, start, hasFields)
    })
    const position = positionMenu(list, at)
    const quoted = quote && element('blockquote', { dir: 'auto' }, quote.replace(/ {3,}/g, '   '))
    const toPlain = () => this.add({ list, at, doubt, quote }, true)
    this.#open({
      heading: `Add to ${list.label() || 'the list'}`,
      above: [quoted, position.length > 1 && position],
      fields,
      base: hasFields ? {} : undefined,
      other: items.length === 0 && hasFields && button('A single value', toPlain),
      editsFor: (value) => [
        { kind: 'add', node: list.id, at: Number(position.value), value, doubt },
      ],
    })
  }

  close(edits: WorkEdit[] = []): void {
    this.#setOpen(false)
    this.onClose(edits)
  }

  #open({ heading, fields, base, above = [], other, editsFor }: FormPlan): void {
    const list = element('div', {}, ...fields.map((field) => field.element))
    const naming = isRecord(base) && namingRow(fields, base, list)
    const apply = element('button', { className: 'primary' }, 'Apply')
    const cancel = button('Cancel', () => this.close())
    filled(this.#form, [
      element('h2', { id: 'editor-heading' }, heading),
      element('div', { className: 'fields' }, ...above, list, naming),
      element('p', { className: 'buttons' }, other, cancel, apply),
    ])
    this.#form.onsubmit = (event) => {
      event.preventDefault()
      const values = fields.map((field) => field.read())
      const refused = fields[values.indexOf(undefined)]
      if (refused) return refused.focus()
      const written = fields.reduce((whole, { kind }, index) => {
        const value = values[index]?.value
        return value === undefined ? whole : withValueAt(whole, kind.path, value)
      }, base)
      this.close(editsFor(written))
    }
    this.#setOpen(true)
    if (fields[0]) fields[0].focus()
    else this.#form.querySelector('input')?.focus()
  }

  #setOpen(isOpen: boolean): void {
    this.#form.hidden = !isOpen
    document.body.classList.toggle('editing', isOpen)
    for (const id of OTHER_PARTS) byId(id).inert = isOpen
  }
}

function positionMenu({ members = [] }: AnswerNode, at: number): HTMLSelectElement {
  const options = [...new Set([at, Math.max(at - 1, 0), 0, members.length])].map((index) => {
    const before = members[index - 1]
    const text = !before ? 'First' : index === members.length ? 'Last' : `After ${before.label()}`
    return new Option(text, String(index))
  })
  return element('select', { ariaLabel: 'Position' }, ...options)
}

/** Adds a field that no record has yet, as the first record of an empty list needs. */
function namingRow(fields: FormField[], base: object, list: HTMLElement): HTMLElement {
  const ariaLabel = 'Name of another field'
  const name = element('input', { ariaLabel, placeholder: ariaLabel, autocapitalize: 'off' })
  const add = () => {
    const key = name.value.trim()
    const isTaken = Object.hasOwn(base, key) || fields.some(({ kind }) => kind.path[0] === key)
    if (key === '' || isTaken) {
      name.setCustomValidity(isTaken ? 'The record has this field already.' : 'Type a name first.')
      name.reportValidity()
      return name.setCustomValidity('')
    }
    const field = new FormField({ path: [key], type: undefined, blank: undefined }, undefined, true)
    fields.push(field)
    list.append(field.element)
    name.value = ''
    field.focus()
  }
  name.onkeydown = (event) => {
    if (event.key !== 'Enter' || event.isComposing) return
    event.stopPropagation()
    event.preventDefault()
    add()
  }
  return element('p', { className: 'naming' }, name, button('Add field', add))
}
