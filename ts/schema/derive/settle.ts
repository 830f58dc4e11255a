import { SchemaError } from '../../errors.js'
import {
  ABSENT,
  CAUGHT,
  COERCED,
  type Keywords,
  PREPROCESSED,
  UNFIT,
  WANTS_DATE,
} from './keywords.js'

/** What the schemas around a part mean for it. */
interface Surroundings {
  isCaught?: unknown
  /** A function of the user's is given this value, or one around it. */
  isPreprocessed?: unknown
  /** That function is given this very value, and expects it as the model wrote it. */
  isRaw?: unknown
}

/**
 * Resolves the marks that a library's converter left. It works on a copy, since a library gives one
 * object for every use of a schema, and what a mark means depends on where it stands.
 */
export function settle(schema: Keywords): Keywords {
  return settleAt(schema, '', {})
}

function settleAt(source: Keywords, path: string, outer: Surroundings): Keywords {
  if (typeof source !== 'object') return source
  const {
    [UNFIT]: unfit,
    [ABSENT]: absent,
    [CAUGHT]: caught,
    [PREPROCESSED]: preprocessed,
    ...schema
  } = source
  const isCaught = outer.isCaught || caught
  const isPreprocessed = outer.isPreprocessed || preprocessed
  const isRaw = outer.isRaw || preprocessed
  // A preprocessing step may well build a Set or a bigint out of JSON.
  if (unfit && !isPreprocessed) throw cannotCarry(String(unfit), path)
  if (absent) return { not: {} }
  if (isCaught || isRaw) delete schema[COERCED]
  if (isRaw) delete schema[WANTS_DATE]

  const part = (child: unknown, step: string) =>
    settleAt(child as Keywords, path + step, { isCaught, isPreprocessed })

  for (const keyword of ['anyOf', 'oneOf', 'allOf']) {
    const branches = schema[keyword] as Keywords[] | undefined
    if (!branches) continue
    const kept = keyword === 'allOf' ? branches : writable(branches)
    schema[keyword] = kept.map((branch) =>
      settleAt(branch, path, { isCaught, isPreprocessed, isRaw }),
    )
  }
  for (const keyword of ['properties', 'patternProperties', '$defs']) {
    const members = schema[keyword] as Record<string, Keywords> | undefined
    if (!members) continue
    const kept = Object.entries(members).filter(([, member]) => !member[ABSENT])
    schema[keyword] = Object.fromEntries(
      kept.map(([key, member]) => [key, part(member, `.${key}`)]),
    )
  }
  if (Array.isArray(schema.required)) {
    const declared = source.properties as Record<string, Keywords> | undefined
    schema.required = schema.required.filter((key) => !declared?.[key]?.[ABSENT])
  }
  if (Array.isArray(schema.prefixItems)) {
    schema.prefixItems = schema.prefixItems.map((item, index) => part(item, `[${index}]`))
  }
  if (schema.items) schema.items = part(schema.items, '[]')
  for (const keyword of ['additionalProperties', 'propertyNames']) {
    if (schema[keyword]) schema[keyword] = part(schema[keyword], '.*')
  }
  return schema
}

/** Leaves out the branches that a model cannot write, unless only `null` would be left of them. */
function writable(branches: Keywords[]): Keywords[] {
  const present = branches.filter((branch) => !branch[ABSENT])
  const fit = present.filter((branch) => !branch[UNFIT])
  if (fit.some((branch) => branch.type !== 'null')) return fit
  return present.length > 0 ? present : branches
}

function cannotCarry(type: string, path: string): SchemaError {
  const carrier = /^map$/i.test(type) ? 'a record' : /^set$/i.test(type) ? 'an array' : 'a string'
  return new SchemaError(
    'undescribable_schema',
    `The schema wants a ${type} at ${path.replace(/^\./, '') || 'its root'}, which JSON cannot carry. Take ${carrier} there and convert it with a transform.`,
  )
}
