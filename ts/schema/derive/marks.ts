// A JSON Schema given to `withJsonSchema` says nothing of what the validator does with a value, such
// as wanting a `Date`. Where the validator can describe itself, our marks are copied from that.

import { isRecord } from '../../options/check-options.js'
import { HIDDEN_DEFAULT, IGNORES_NULLABLE, type Keywords, resolve, WANTS_DATE } from './keywords.js'

/** A copy of `supplied`, with the marks that `own` has in the same places. */
export function withMarksOf(own: Keywords, supplied: Keywords): Keywords {
  const marked: Keywords = JSON.parse(JSON.stringify(supplied))
  const followed = new Set<string>()

  /** `parts` are the parts of `own` that may stand where `place` does. */
  function visit(parts: unknown[], place: unknown): void {
    if (!isRecord(place)) return
    const nodes = alternativesOf(parts, own, place)
    if (nodes.length === 0) return
    if (nodes.some((node) => 'default' in node || node[HIDDEN_DEFAULT]) && !('default' in place)) {
      place[HIDDEN_DEFAULT] = true
    }
    const strings = nodes.filter(({ type }) => type === 'string')
    if (strings.length > 0 && strings.every((node) => node[WANTS_DATE])) {
      // Its definition may serve plain strings too.
      writeOut(place, supplied)
      if ([place.type].flat().includes('string')) place[WANTS_DATE] = true
    }
    if (typeof place.$ref === 'string') {
      const key = JSON.stringify([place.$ref, parts])
      if (followed.has(key)) return
      followed.add(key)
      visit(parts, resolve(marked, place.$ref))
    }
    for (const branch of branchesOf(place)) visit(parts, branch)
    for (const [key, part] of Object.entries(partsOf(place))) {
      visit(
        nodes.map((node) => partsOf(node)[key] ?? restOf(node)),
        part,
      )
    }
    visit(nodes.map(restOf), restOf(place))
  }

  visit([own], marked)
  return { ...marked, [IGNORES_NULLABLE]: own[IGNORES_NULLABLE] }
}

/** These parts of `root` with their branches and definitions, but for those that `place` rules out. */
function alternativesOf(parts: unknown[], root: Keywords, place: Keywords): Keywords[] {
  const isPossible = (part: unknown): part is Keywords =>
    isRecord(part) && !differInTag(part, place)
  const nodes = new Set(parts.filter(isPossible))
  for (const node of nodes) {
    const target = typeof node.$ref === 'string' && resolve(root, node.$ref)
    for (const inner of [target, ...branchesOf(node)].filter(isPossible)) nodes.add(inner)
  }
  return [...nodes]
}

function differInTag(one: Keywords, other: Keywords): boolean {
  const tagOf = (part?: Keywords) =>
    Array.isArray(part?.enum) && part.enum.length === 1 ? part.enum[0] : part?.const
  return Object.entries(partsOf(one)).some(([key, part]) => {
    const tags = [tagOf(part), tagOf(partsOf(other)[key])]
    return !tags.includes(undefined) && tags[0] !== tags[1]
  })
}

function branchesOf({ anyOf, oneOf, allOf }: Keywords): unknown[] {
  return [anyOf, oneOf, allOf].filter(Array.isArray).flat()
}

/** The schemas of the parts that have a key or a position of their own. */
export function partsOf({ properties, prefixItems, items }: Keywords): Record<string, Keywords> {
  return Object(properties ?? prefixItems ?? (Array.isArray(items) ? items : undefined))
}

/** The schema of every other part. */
export function restOf({ items, additionalItems, additionalProperties }: Keywords): unknown {
  return (Array.isArray(items) ? additionalItems : items) ?? additionalProperties
}

/** Replaces the `$ref` of `json` with the keywords that it leads to in `root`. */
export function writeOut(json: Keywords, root: Keywords): void {
  const seen = new Set<Keywords>()
  while (typeof json.$ref === 'string') {
    const target = resolve(root, json.$ref)
    if (!target || seen.has(target)) return
    seen.add(target)
    delete json.$ref
    Object.assign(json, { ...structuredClone(target), ...json })
  }
}
