// Reads the two sides of a comparison into trees, in which identical rows and values have the same id.

import { ConfigError } from '../errors.js'
import type { CompareOptions } from './comparison.js'
import { hashText, scramble } from './hash.js'

const MAX_DEPTH = 256
const MAX_MEMBERS = 5_000_000
const MAX_STRING_LENGTH = 20_000_000

export type Side = 'expected' | 'actual'
type Scalar = string | number | bigint | boolean

/** A place that is the same in every row, such as `rows.*.amount`. It counts each side's values. */
export class TreeField implements Record<Side, number> {
  expected = 0
  actual = 0
  /** How many of its expected values the actual side does not have. */
  lost = 0
  /** How each side writes its dates and numbers, once a value has needed to know. */
  readonly styles: Partial<Record<Side, number>> = {}
  readonly hash: number
  readonly values = new Map<Scalar, PlainTree>()
  empty: BranchTree | undefined
  items: TreeField | undefined
  members: Map<string, TreeField> | undefined
  /** The keys of the last object here, and their fields sorted by key. Most rows have the same. */
  layout: { keys: string[]; fields: TreeField[] } | undefined

  constructor(
    readonly key: string,
    readonly parent: TreeField | undefined,
    readonly isExact: boolean,
    readonly isInRow: boolean,
  ) {
    this.hash = hashText(key, parent?.hash ?? 0)
  }

  get pattern(): string {
    return this.parent?.parent ? `${this.parent.pattern}.${this.key}` : this.key
  }
}

/** A string, number or boolean of a field. It counts how often each side has it there. */
export interface PlainTree extends Record<Side, number> {
  kind: 'plain'
  id: number
  field: TreeField
  value: Scalar
  /** These two are found only for a value that has no identical partner. */
  likeness: number | undefined
  style: number
}

/** A list with its items, or an object with the members that hold something, sorted by key. */
export interface BranchTree {
  kind: 'object' | 'list'
  id: number
  field: TreeField
  members: Tree[]
  isOrdered: boolean
}

export type Tree = PlainTree | BranchTree

/** Reads both sides, so that they share their fields and ids. */
export function readTrees(expected: unknown, actual: unknown, options: CompareOptions) {
  const reader = new TreeReader(options)
  return {
    expected: reader.read(expected, 'expected'),
    actual: reader.read(actual, 'actual'),
    fields: reader.fields,
  }
}

/** Calls `visit` for each plain value of a tree. */
export function eachPlain(tree: Tree, visit: (plain: PlainTree) => void): void {
  if (tree.kind === 'plain') visit(tree)
  else for (const member of tree.members) eachPlain(member, visit)
}

/** A value as JSON would hold it, but with a `Set` as a list and a `Map` as an object. */
export function asData(value: unknown): unknown {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return value
  if (value instanceof Set) return [...value]
  if (value instanceof Map) return asObject(value)
  if (value instanceof Date) return value.toJSON() ?? String(value)
  const { toJSON } = value as { toJSON?: unknown }
  return typeof toJSON === 'function' && !ArrayBuffer.isView(value) ? toJSON.call(value) : value
}

/** A `Map` stays one if a key would be lost. */
function asObject(map: Map<unknown, unknown>): object {
  if ([...map.keys()].some((key) => typeof key === 'object' || typeof key === 'symbol')) return map
  const object = Object.fromEntries(map)
  return Object.keys(object).length === map.size ? object : map
}

/** A promise or a regular expression has no keys, so it would be equal to any other. */
function hidesContent(object: object, keys: string[]): boolean {
  const prototype = keys.length === 0 && Object.getPrototypeOf(object)
  return ArrayBuffer.isView(object) || (!!prototype && Object.getPrototypeOf(prototype) !== null)
}

/** The members in an order that is the same for identical branches. */
function partsOf({ kind, members, isOrdered }: BranchTree): Tree[] {
  return kind === 'object' || isOrdered ? members : members.toSorted((a, b) => a.id - b.id)
}

class TreeReader {
  readonly fields: TreeField[] = []
  readonly #options: CompareOptions
  readonly #root: TreeField
  readonly #branches = new Map<number, BranchTree>()
  #lastId = 0
  #side: Side = 'expected'
  #members = 0

  constructor(options: CompareOptions) {
    this.#options = options
    this.#root = this.#addField('', undefined, false)
  }

  read(value: unknown, side: Side): Tree | undefined {
    this.#side = side
    this.#members = 0
    return this.#tree(value, this.#root, 0)
  }

  /** Gives nothing for a value that holds nothing. */
  #tree(original: unknown, field: TreeField, depth: number): Tree | undefined {
    const value = asData(original)
    if (value === null || value === undefined) return undefined
    if (typeof value === 'function' || typeof value === 'symbol') {
      throw this.#notData(`a ${typeof value}`, field)
    }
    if (typeof value !== 'object') return this.#plain(value as Scalar, field)
    if (depth === MAX_DEPTH)
      throw this.#refusal(`holds itself, or is nested over ${MAX_DEPTH} deep`)
    if (!Array.isArray(value)) return this.#object(value, field, depth)
    return this.#list(value, field, depth, !!this.#options.ordered && !(original instanceof Set))
  }

  #plain(given: Scalar, field: TreeField): PlainTree | undefined {
    const value =
      typeof given === 'bigint' && `${Number(given)}` === `${given}` ? Number(given) : given
    let plain = field.values.get(value)
    if (!plain) {
      if (typeof value === 'string' && value.length > MAX_STRING_LENGTH) {
        throw this.#refusal(`has a string of more than ${MAX_STRING_LENGTH} characters`)
      }
      if (typeof value === 'string' && !field.isExact && value.trim() === '') return undefined
      const id = ++this.#lastId
      plain = {
        kind: 'plain',
        id,
        field,
        value,
        likeness: undefined,
        style: 0,
        expected: 0,
        actual: 0,
      }
      field.values.set(value, plain)
    }
    plain[this.#side]++
    field[this.#side]++
    return plain
  }

  #object(object: object, field: TreeField, depth: number): BranchTree | undefined {
    const keys = Object.keys(object)
    if (hidesContent(object, keys)) {
      const name = object.constructor?.name
      const what = name === 'Map' ? 'a Map whose keys are not names' : `an instance of ${name}`
      throw this.#notData(what, field)
    }
    this.#count(keys.length)
    const members: Tree[] = []
    for (const inner of this.#fieldsOf(keys, field)) {
      const member = this.#tree((object as Record<string, unknown>)[inner.key], inner, depth + 1)
      if (member) members.push(member)
    }
    if (members.length === 0) return undefined
    // A copy takes only the room that it needs, which a list that has grown does not.
    return this.#branch('object', field, members.slice(), false)
  }

  #list(
    list: unknown[],
    field: TreeField,
    depth: number,
    isOrdered: boolean,
  ): BranchTree | undefined {
    if (list.length === 0) return undefined
    this.#count(list.length)
    const inner = field.items ?? this.#addField('*', field, true)
    field.items = inner
    const members: Tree[] = []
    for (const item of list) members.push(this.#tree(item, inner, depth + 1) ?? this.#empty(inner))
    return this.#branch('list', field, members, isOrdered)
  }

  /** An item that holds nothing is still an item. */
  #empty(field: TreeField): BranchTree {
    field.empty ??= { kind: 'object', id: ++this.#lastId, field, members: [], isOrdered: false }
    return field.empty
  }

  /** Outside a row, a branch is compared only once, so it needs no search for its twin. */
  #branch(
    kind: BranchTree['kind'],
    field: TreeField,
    members: Tree[],
    isOrdered: boolean,
  ): BranchTree {
    const tree = { kind, id: ++this.#lastId, field, members, isOrdered }
    if (!field.isInRow) return tree
    const parts = partsOf(tree)
    for (let hash = parts.reduce((sum, { id }) => scramble(sum + id), 0) >> 1; ; hash++) {
      const known = this.#branches.get(hash)
      if (!known) {
        this.#branches.set(hash, tree)
        return tree
      }
      if (known.members.length !== parts.length) continue
      if (partsOf(known).some(({ id }, at) => id !== parts[at]?.id)) continue
      if (known.members.every((member, at) => member === members[at])) return known
      tree.id = known.id
      return tree
    }
  }

  #fieldsOf(keys: string[], field: TreeField): TreeField[] {
    const last = field.layout
    if (last?.keys.length === keys.length && keys.every((key, at) => key === last.keys[at])) {
      return last.fields
    }
    field.members ??= new Map()
    const { members } = field
    const fields = keys.toSorted().map((key) => {
      if (!members.has(key)) members.set(key, this.#addField(key, field, field.isInRow))
      return members.get(key) as TreeField
    })
    field.layout = { keys, fields }
    return fields
  }

  #addField(key: string, parent: TreeField | undefined, isInRow: boolean): TreeField {
    const field = new TreeField(key, parent, !!this.#options.exact, isInRow)
    this.fields.push(field)
    return field
  }

  #count(members: number): void {
    this.#members += members
    if (this.#members <= MAX_MEMBERS) return
    throw this.#refusal(`holds itself, or has more than ${MAX_MEMBERS} items and properties`)
  }

  #notData(what: string, field: TreeField): ConfigError {
    return this.#refusal(field.parent ? `has ${what} at \`${field.pattern}\`` : `is ${what}`)
  }

  #refusal(reason: string): ConfigError {
    return new ConfigError(`The ${this.#side} value cannot be compared: it ${reason}.`)
  }
}
