// Zod before 4.2 cannot be asked for its JSON Schema, so the user supplies one, which says nothing of
// coercions and dates. We walk the two side by side, and add what `zodDescriber` would have.

import {
  BIGINT,
  COERCED,
  DATE,
  HIDDEN_DEFAULT,
  type Keywords,
  resolve,
  WANTS_DATE,
} from '../derive/keywords.js'
import { partsOf, restOf, writeOut } from '../derive/marks.js'
import type { ZodParser } from './node.js'
import { type Outline, outlineOf } from './outline.js'

/** Whether the user's own code deals with bad values here, or is given this one as written. */
interface Handling {
  isCaught?: boolean
  isRaw?: boolean
}

/** A copy of `supplied`, with the marks that the core needs in order to guard `root`. */
export function markZod(root: ZodParser, supplied: Keywords): Keywords {
  const marked: Keywords = JSON.parse(JSON.stringify(supplied))
  const followed = new Set<string>()

  function visit(schema: ZodParser, place: unknown, handling: Handling): void {
    if (typeof place !== 'object' || place === null) return
    const json = place as Keywords
    const outline = outlineOf(schema)
    // Such a wrapper shares its JSON Schema with what it wraps.
    const isTransparent = outline.inner.length === 1 && outline.type !== 'nullable'
    if (outline.inner.length === 0 && Array.isArray(json.anyOf)) {
      for (const branch of json.anyOf) if (branch.type !== 'null') visit(schema, branch, handling)
    } else if (outline.isCoerced || outline.type === 'date') {
      // Its marks depend on where it is used, so it cannot be shared.
      writeOut(json, supplied)
      Object.assign(json, marksOf(outline, json, handling))
    } else if (typeof json.$ref === 'string' && !isTransparent) {
      const key = JSON.stringify([json.$ref, outline.type, handling])
      if (followed.has(key)) return
      followed.add(key)
      visit(schema, resolve(marked, json.$ref), handling)
    } else {
      visitInner(outline, json, handling)
      visitParts(outline, json, { isCaught: handling.isCaught === true })
    }
  }

  function visitInner({ type, inner }: Outline, json: Keywords, outer: Handling): void {
    const handling = {
      isCaught: outer.isCaught || type === 'catch',
      isRaw: outer.isRaw || type === 'preprocess',
    }
    if (/^(default|prefault|catch)$/.test(type) && json.default === undefined) {
      json[HIDDEN_DEFAULT] = true
    }
    for (const [index, schema] of inner.entries()) {
      for (const place of placesOf(type, json, index, inner.length)) visit(schema, place, handling)
    }
    // Zod 3's converter writes `undefined` as `{ not: {} }`, which would hide the marks beside it.
    const branches = (json.anyOf ?? []) as (Keywords | false)[]
    if (type === 'optional' && Object(branches[0]).not && isMarked(branches)) branches[0] = false
  }

  function visitParts({ type, parts, rest }: Outline, json: Keywords, handling: Handling): void {
    const places = partsOf(json)
    for (const [key, part] of parts) {
      visit(part, places[key], handling)
      // Zod 3's converter calls a key optional if coercion makes something of `undefined`.
      if (type === 'object' && places[key]?.[COERCED] && outlineOf(part).isCoerced) {
        json.required = [...new Set([...((json.required as string[] | undefined) ?? []), key])]
      }
    }
    if (!rest) return
    visit(rest, restOf(json), handling)
    // A record with an enum for its keys may list them.
    if (type === 'record') for (const place of Object.values(places)) visit(rest, place, handling)
  }

  visit(root, marked, {})
  return marked
}

/** Where the JSON Schema of a wrapper or a union describes the schema at `index` within it. */
function placesOf(type: string, json: Keywords, index: number, count: number): unknown[] {
  const branches = (json.anyOf ?? json.oneOf) as Keywords[] | undefined
  if (type === 'intersection' && Array.isArray(json.allOf)) return json.allOf
  if (type === 'union' && branches?.length === count) return [branches[index]]
  if (type === 'nullable' && branches?.length === 2 && branches[1]?.type === 'null')
    return [branches[0]]
  if (type === 'optional' && branches?.length === 2 && Object(branches[0]).not) return [branches[1]]
  return [json]
}

function marksOf(
  { type, isCoerced }: Outline,
  json: Keywords,
  { isCaught, isRaw }: Handling,
): Keywords {
  if (isRaw) return {}
  const coerced = isCoerced && !isCaught ? { [COERCED]: true } : {}
  // Zod 4 describes a date or a bigint as anything at all.
  const isBlank = json.type === undefined && !json.anyOf
  if (type === 'date' && (isBlank || json.type === 'string')) {
    return { ...DATE, format: json.format ?? DATE.format, ...coerced }
  }
  if (type === 'bigint' && (isBlank || json.type === 'integer')) {
    return { ...BIGINT, format: undefined, ...coerced }
  }
  return coerced
}

function isMarked(json: unknown): boolean {
  const text = JSON.stringify(json)
  return text.includes(COERCED) || text.includes(WANTS_DATE)
}
