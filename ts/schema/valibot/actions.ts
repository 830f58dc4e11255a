import { addNote, type Keywords, needsFlags, noteLaterRules } from '../derive/keywords.js'
import type { ValibotNode } from './node.js'

const FORMATS: Record<string, string> = {
  email: 'email',
  rfc_email: 'email',
  url: 'uri',
  uuid: 'uuid',
  ipv4: 'ipv4',
  ipv6: 'ipv6',
  iso_date: 'date',
  iso_timestamp: 'date-time',
}

const NUMBER_KEYWORDS: Record<string, string> = {
  min_value: 'minimum',
  max_value: 'maximum',
  gt_value: 'exclusiveMinimum',
  lt_value: 'exclusiveMaximum',
  multiple_of: 'multipleOf',
}

const SIZE_NAMES: Record<string, string> = {
  string: 'Length',
  array: 'Items',
  object: 'Properties',
}

/** Transformations that change only the TypeScript type. */
const UNCHANGING = /^(brand|flavor|readonly|guard)$/

/** Transformations that tidy a value, after which its checks are still worth telling the model. */
const NORMALISING = /^(trim|normalize|to_\w+_(case|value)$|(filter|sort)_items)/

/** Adds to `schema` what the steps of a pipe say of the pipe's input. */
export function applyActions(schema: Keywords, steps: ValibotNode[]): void {
  const later: Keywords = {}
  const notes: string[] = []
  let rules: Keywords | undefined = schema
  for (const step of steps) {
    if (step.kind === 'metadata') {
      const { title, description, examples } = { ...step, ...step.metadata }
      if (title) schema.title = title
      if (description) schema.description = description
      if (examples && rules) schema.examples = examples
    } else if (step.kind === 'validation') {
      const { requirement } = step
      const isFlagged = requirement instanceof RegExp && needsFlags(requirement)
      if (rules && isFlagged && !FORMATS[step.type]) notes.push(`Must match ${requirement}`)
      else if (rules) addRules(rules, keywordsOf(step, String(schema.type)))
    } else if (!UNCHANGING.test(step.type)) {
      rules &&= NORMALISING.test(step.type) ? later : undefined
    }
  }
  for (const note of notes) addNote(schema, note)
  noteLaterRules(schema, later)
}

function addRules(schema: Keywords, keywords: Keywords): void {
  for (const [keyword, value] of Object.entries(keywords)) {
    if (keyword === 'type' || schema[keyword] === undefined) schema[keyword] = value
    else schema.allOf = [...((schema.allOf as Keywords[]) ?? []), { [keyword]: value }]
  }
}

function keywordsOf({ type, requirement }: ValibotNode, valueType: string): Keywords {
  if (FORMATS[type]) return { format: FORMATS[type] }
  if (requirement instanceof RegExp) return { pattern: requirement.source }
  if (type === 'values' || type === 'value') {
    const values = [requirement].flat()
    return values.every((value) => /^(string|number|boolean)$/.test(typeof value))
      ? { enum: values }
      : {}
  }
  if (valueType === 'number' || valueType === 'integer') {
    if (type.endsWith('integer')) return { type: 'integer' }
    const keyword = NUMBER_KEYWORDS[type]
    return keyword && Number.isFinite(requirement) ? { [keyword]: requirement } : {}
  }
  if (valueType === 'string' && typeof requirement === 'string') {
    const text = requirement.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&')
    if (type === 'starts_with') return { pattern: `^${text}` }
    if (type === 'ends_with') return { pattern: `${text}$` }
    if (type === 'includes') return { pattern: text }
  }
  const size = SIZE_NAMES[valueType]
  if (!size) return {}
  if (type === 'non_empty') return { [`min${size}`]: 1 }
  if (type === 'empty') return { [`max${size}`]: 0 }
  const bound = /^(?:(min|max)_)?(?:length|entries)$/.exec(type)
  if (!bound || !Number.isInteger(requirement)) return {}
  const ends = bound[1] ? [bound[1]] : ['min', 'max']
  return Object.fromEntries(ends.map((end) => [end + size, requirement]))
}
