/** A JSON Schema object under construction. */
export type Keywords = Record<string, unknown>

/** Tells the core that the validator would coerce this value, and so might misread it. */
export const COERCED = 'x-trueshape-coerced'

/** Tells the core that the validator wants a `Date` for this string. */
export const WANTS_DATE = 'x-trueshape-date'

/** The schema of a `Date`. */
export const DATE: Keywords = { type: 'string', format: 'date-time', [WANTS_DATE]: true }

/** The schema of a coerced bigint. */
export const BIGINT: Keywords = { type: ['integer', 'string'], pattern: '^-?\\d+$' }

/** Tells the core that leaving this value out would not leave it empty, where no `default` says so. */
export const HIDDEN_DEFAULT = 'x-trueshape-default'

/** Tells the core, at the root, that the validator does not know OpenAPI's `nullable`. */
export const IGNORES_NULLABLE = 'x-trueshape-ignores-nullable'

// The marks below pass from a library's converter to `settle`, which removes them.

/** Names a type that JSON cannot carry, such as "Map". */
export const UNFIT = 'x-trueshape-unfit'

/** Marks a type that only leaving the value out can satisfy, such as `undefined`. */
export const ABSENT = 'x-trueshape-absent'

/** Marks a schema whose failures the user catches, and so asks for no refusal within it. */
export const CAUGHT = 'x-trueshape-caught'

/** Marks a schema that sees its value only after a function of the user's has converted it. */
export const PREPROCESSED = 'x-trueshape-preprocessed'

/** The schema for instances of a class, or for a primitive that JSON lacks. */
export function instancesOf(name: string): Keywords {
  return name === 'Date' ? { ...DATE } : { [UNFIT]: name }
}

/** The part of `root` that a local reference leads to, such as `#/$defs/Due%20date`. */
export function resolve(root: unknown, $ref: string): Keywords | undefined {
  const [start, ...steps] = withoutPercents($ref).split('/')
  let target = start === '#' ? root : undefined
  for (const step of steps)
    target = Object(target)[step.replaceAll('~1', '/').replaceAll('~0', '~')]
  return target as Keywords | undefined
}

function withoutPercents($ref: string): string {
  try {
    return decodeURIComponent($ref)
  } catch {
    // Converters write a name such as `100%` as it is.
    return $ref
  }
}

/** Tells the model of a rule that a keyword would state wrongly. */
export function addNote(schema: Keywords, note: string): void {
  const { description } = schema
  if (typeof description !== 'string') schema.description = note
  else if (!description.includes(note)) schema.description = `${description} (${note})`
}

/** Notes rules that bind the value only after a step such as trimming has changed it. */
export function noteLaterRules(schema: Keywords, rules: Keywords): void {
  if (Object.keys(rules).length > 0) addNote(schema, `Once normalised: ${JSON.stringify(rules)}`)
}

/** Whether a `pattern`, which has no flags, would refuse strings that this expression accepts. */
export function needsFlags(expression: RegExp): boolean {
  return /[imsv]/.test(expression.flags)
}
