import type { JsonSchemaObject } from '../../data/provider.js'

/**
 * Anthropic caps the strict schemas of a request together, not one by one. Tools that do not fit
 * in what is left are sent as non-strict, and are still validated here.
 */
export class StrictAllowance {
  #left = { tools: 20, optionalKeys: 24, unionKeys: 16 }

  /** Spends the schema's share, if there is that much left. */
  take(schema: JsonSchemaObject, isTool: boolean): boolean {
    const left = { ...this.#left }
    if (isTool) left.tools--
    // A replacer is a visit to every node.
    JSON.stringify(schema, (_, node) => {
      if (node?.additionalProperties !== false) return node
      for (const [key, value] of Object.entries<JsonSchemaObject>(node.properties ?? {})) {
        if (!node.required?.includes(key)) left.optionalKeys--
        if (value.anyOf || Array.isArray(value.type)) left.unionKeys--
      }
      return node
    })
    const fits = Object.values(left).every((count) => count >= 0)
    if (fits) this.#left = left
    return fits
  }
}
