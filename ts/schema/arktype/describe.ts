import { ABSENT, addNote, DATE, instancesOf, type Keywords, UNFIT } from '../derive/keywords.js'
import type { Describer } from '../derive.js'

/** What ArkType tells its fallback of a part that JSON Schema has no word for. */
interface Gap {
  code: string
  base?: Keywords
  proto?: { name: string }
  domain?: string
  unit?: unknown
  value?: unknown
  pattern?: string
  flags?: string
}

/** ArkType's own description of its input, with the gaps filled in. */
export const arkTypeDescriber: Describer = {
  describe: (_schema, converter) =>
    converter &&
    ((refers) => {
      // Left unset, ArkType uses references for a recursive type alone.
      const libraryOptions = refers ? { fallback: fill, useRefs: true } : { fallback: fill }
      return converter.input({ target: 'draft-2020-12', libraryOptions })
    }),
  cure: () =>
    'Upgrade to ArkType 2.1.28 or later, or in its place pass withJsonSchema(schema, yourJsonSchema).',
}

function fill(gap: Gap): unknown {
  const base = { ...gap.base }
  switch (gap.code) {
    case 'date':
      return { ...base, ...DATE }
    case 'proto':
      return { ...base, ...instancesOf(gap.proto?.name ?? 'class instance') }
    case 'domain':
      return gap.domain === 'undefined' ? { [ABSENT]: true } : { [UNFIT]: gap.domain }
    case 'unit':
      if (gap.unit instanceof Date) return { ...base, ...DATE }
      return gap.unit === undefined ? { [ABSENT]: true } : { [UNFIT]: typeof gap.unit }
    case 'defaultValue':
      return gap.value instanceof Date ? gap.value.toJSON() : undefined
    case 'patternFlags':
    case 'patternIntersection':
      addNote(base, `Must match /${gap.pattern}/${gap.flags ?? ''}`)
      return base
    default:
      return base
  }
}
