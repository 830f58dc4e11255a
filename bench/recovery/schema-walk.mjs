/** The schema that a local `$ref` points to. */
export function resolve(reference, root) {
  return reference
    .split('/')
    .slice(1)
    .reduce((schema, key) => schema[key], root)
}

/** A schema with its references followed, as the list of its alternatives. */
function branchesOf(schema, root) {
  if (schema.$ref) return branchesOf(resolve(schema.$ref, root), root)
  return (schema.anyOf ?? schema.oneOf)?.flatMap((branch) => branchesOf(branch, root)) ?? [schema]
}

/** Copies a value, keeping the object entries that pass `keep(value, declarations, branches)`. */
function filterEntries(value, schemas, root, keep) {
  if (typeof value !== 'object' || value === null) return value
  const branches = schemas.flatMap((schema) => branchesOf(schema, root))
  if (Array.isArray(value)) {
    const items = branches.flatMap((branch) => branch.items ?? [])
    return value.map((item) => filterEntries(item, items, root, keep))
  }
  const entries = Object.entries(value).flatMap(([key, entry]) => {
    const declared = branches.flatMap(({ properties = {} }) =>
      Object.hasOwn(properties, key) ? [properties[key]] : [],
    )
    return keep(entry, declared, branches)
      ? [[key, filterEntries(entry, declared, root, keep)]]
      : []
  })
  return Object.fromEntries(entries)
}

/** Without the keys that the schema does not ask for: keeping them and dropping them are both right. */
export function declaredOnly(value, root) {
  const hasFixedKeys = (branch) => branch.properties && !branch.additionalProperties
  const keep = (_, declared, branches) => declared.length > 0 || !branches.some(hasFixedKeys)
  return filterEntries(value, [root], root, keep)
}

/** Without `null` for keys that admit none, which is how BAML spells an absent key. */
export function withoutAbsent(value, root) {
  const admitsNull = (schema) =>
    branchesOf(schema, root).some(
      ({ type }) => type === undefined || [type].flat().includes('null'),
    )
  const keep = (entry, declared) =>
    entry !== null || declared.length === 0 || declared.some(admitsNull)
  return filterEntries(value, [root], root, keep)
}
