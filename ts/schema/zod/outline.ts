// One view of the schemas of Zod 3 and 4, read from the definitions that each documents for libraries.

import type { Path } from '../../data/issue.js'
import { definitionOf, shapeOf, type ZodDefinition, type ZodParser } from './node.js'

/** How a Zod schema takes its input. */
export interface Outline {
  /** Zod 4's name for the type, or `preprocess`. */
  type: string
  isCoerced: boolean
  /** The schemas that are handed this same value. */
  inner: ZodParser[]
  /** The schemas of the parts that have a key or a position of their own. */
  parts: Map<string | number, ZodParser>
  /** The schema of every other part. */
  rest: ZodParser | undefined
  /** The values of a literal or an enum. */
  values: unknown[] | undefined
}

const outlines = new WeakMap<ZodParser, Outline>()

/** The outline of a schema, worked out once. */
export function outlineOf(schema: ZodParser): Outline {
  let outline = outlines.get(schema)
  if (!outline) {
    outline = read(schema)
    outlines.set(schema, outline)
  }
  return outline
}

function read(schema: ZodParser): Outline {
  const def = definitionOf(schema)
  const type = typeOf(def)
  const within = typeof def.type === 'object' ? def.type : undefined
  const only = def.innerType ?? def.schema ?? (type === 'preprocess' ? def.out : def.in)
  const inner = def.options ?? [only, def.left, def.right, def.getter?.()]
  if (type === 'branded') inner.push(within)
  const values = def.values ?? def.entries ?? (type === 'literal' ? [def.value] : undefined)
  return {
    type,
    isCoerced: def.coerce === true,
    inner: inner.filter((schema) => schema !== undefined),
    parts: new Map<string | number, ZodParser>(
      def.items?.entries() ?? Object.entries(shapeOf(def)),
    ),
    rest: type === 'array' ? (def.element ?? within) : (def.valueType ?? def.catchall ?? def.rest),
    values: values && Object.values(values),
  }
}

function typeOf({ type, typeName, effect, in: first }: ZodDefinition): string {
  if (effect?.type === 'preprocess' || (first && outlineOf(first).type === 'transform')) {
    return 'preprocess'
  }
  return typeName?.replace(/^Zod(Discriminated|Native)?/, '').toLowerCase() ?? String(type)
}

/** All that may be handed `value` as it is, where it meets these schemas. */
export function judgesOf(schemas: ZodParser[], value: unknown): Outline[] {
  const judges = new Set(schemas.map(outlineOf))
  for (const { type, inner } of judges) {
    if (type === 'preprocess') continue
    for (const outline of inner.map(outlineOf)) {
      if (type !== 'union' || !hasOtherTag(outline, value)) judges.add(outline)
    }
  }
  return [...judges]
}

/** Whether `value` has another literal than this schema asks for. */
export function hasOtherTag({ parts }: Outline, value: unknown): boolean {
  return [...parts].some(([key, part]) => {
    const { values } = outlineOf(part)
    const tag = Object(value)[key]
    return values?.length === 1 && tag !== undefined && tag !== values[0]
  })
}

/** The schemas that these judges have for one part of their value. */
function schemasOfPart(judges: Outline[], key: string | number): ZodParser[] {
  return judges.flatMap(({ parts, rest }) => parts.get(key) ?? rest ?? [])
}

/** Whether the part of `root` at `path` may be `null`. */
export function takesNull(schema: ZodParser, root: unknown, path: Path): boolean {
  let value = root
  let judges = judgesOf([schema], value)
  for (const key of path) {
    value = Object(value)[key]
    judges = judgesOf(schemasOfPart(judges, key), value)
  }
  return judges.some(({ type, values }) => /^null(able)?$/.test(type) || values?.includes(null))
}
