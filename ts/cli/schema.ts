import { access } from 'node:fs/promises'
import { pathToFileURL } from 'node:url'
import { parseStructuredOutput, type StandardSchema } from 'trueshape'
import { jsonSchema, loadJsonSchema } from 'trueshape/json-schema'
import { isRecord } from '../options/check-options.js'
import { required } from './arguments.js'
import { InputError, messageOf } from './exit.js'
import { causeOf, nameOf, readText } from './input.js'
import { note } from './terminal.js'

const MODULE = /\.[cm]?[jt]s$/i

/** Keywords that restrict a value by themselves. */
const RESTRICTING = [
  ...['type', 'enum', 'const', '$ref', '$dynamicRef', 'allOf', 'anyOf', 'oneOf', 'not', 'if'],
  ...['patternProperties', 'additionalProperties', 'propertyNames', 'required', 'prefixItems'],
]

/** The options that say where the schema is. */
interface SchemaOptions {
  schema?: string | undefined
  export?: string | undefined
  quiet?: boolean | undefined
}

/** The schema that `--schema` names: JSON Schema in a file or at a URL, or a module's export. */
export async function loadSchema(options: SchemaOptions): Promise<StandardSchema> {
  const file = required(options.schema, '--schema FILE')
  const isUrl = /^https?:\/\//i.test(file)
  if (!isUrl && MODULE.test(file)) return fromModule(file, options.export)
  if (options.export !== undefined) throw new InputError('--export is for a schema in a module.')
  if (isUrl) return loadJsonSchema(file)
  return fromJson(readJson(await readText(file), nameOf(file), options.quiet), nameOf(file))
}

/** A schema is often pasted from a chat or a page, so its syntax is mended as a reply's would be. */
function readJson(text: string, name: string, quiet = false): unknown {
  try {
    return JSON.parse(text)
  } catch (error) {
    // In YAML or code, the braces of `items: {type: string}` hold only a part of the schema.
    const opensLine = /^(?:[^{]*[\r\n])?[ \t]*\{/.test(text)
    const result = parseStructuredOutput(text, jsonSchema({ type: 'object' }), { mend: 'syntax' })
    if (!opensLine || !result.success) {
      throw new InputError(`The schema in ${name} is not JSON: ${messageOf(error)}`)
    }
    const kinds = [...new Set(result.fixes.map(({ kind }) => kind))].join(', ')
    if (!quiet) note(`The schema in ${name} was read past ${kinds || 'the text around it'}.`)
    return result.data
  }
}

function fromJson(schema: unknown, name: string): StandardSchema {
  if (typeof schema === 'boolean') return jsonSchema(schema)
  if (typeof schema !== 'object' || schema === null || Array.isArray(schema)) {
    throw new InputError(`The schema in ${name} must be an object, such as {"type": "object"}.`)
  }
  const keys = Object.keys(schema).filter((key) => key !== '$schema')
  // As with a reply given as the schema, or `{"name": "ticket", "schema": {…}}`.
  if (keys.length > 0 && !isJsonSchema(schema)) {
    throw new InputError(
      `The schema in ${name} would accept anything: it has no "type", "$ref" or the like at its root, only ${JSON.stringify(keys.slice(0, 5))}. If this is a sample of the answer, give its JSON Schema instead.`,
    )
  }
  return jsonSchema(schema)
}

/** `items` and `properties` count only if they hold a schema: `{"items": [{"sku": 1}]}` is an order. */
function isJsonSchema(value: unknown): boolean {
  if (!isRecord(value)) return false
  if (RESTRICTING.some((keyword) => Object.hasOwn(value, keyword))) return true
  const fields = isRecord(value.properties) ? Object.values(value.properties) : []
  return [value.items, value.contains, ...fields].some(isJsonSchema)
}

function isStandard(value: unknown): value is StandardSchema {
  return typeof Object(value)['~standard']?.validate === 'function'
}

async function fromModule(file: string, wanted: string | undefined): Promise<StandardSchema> {
  const exports = await exportsOf(file)
  const names = Object.keys(exports)
  const schemas = names.filter((name) => isStandard(exports[name]) || isJsonSchema(exports[name]))
  const only = schemas.length === 1 ? schemas[0] : undefined
  const name = wanted ?? (names.includes('default') ? 'default' : only)
  if (name === undefined || !names.includes(name)) {
    const choices = (schemas.length > 0 ? schemas : names).join(', ') || 'nothing'
    throw new InputError(
      `${file} exports ${choices}. Make the schema its default export, or name it with --export.`,
    )
  }
  const schema = exports[name]
  if (isStandard(schema)) return schema
  if (Object(schema).constructor === Object && isJsonSchema(schema)) return fromJson(schema, file)
  // The library says what this is instead, such as a Zod that is too old, and how to cure it.
  return schema as StandardSchema
}

async function exportsOf(file: string): Promise<Record<string, unknown>> {
  let exports: Record<string, unknown>
  try {
    await access(file)
    exports = await import(pathToFileURL(file).href)
  } catch (error) {
    const needsTypes = Object(error).code === 'ERR_UNKNOWN_FILE_EXTENSION' && /ts$/.test(file)
    const cause = needsTypes ? 'TypeScript needs Node 22.18 or later' : causeOf(error)
    throw new InputError(`Cannot load ${file}: ${cause}`)
  }
  // CommonJS gives all that it exports as the default: `module.exports = { Ticket }`.
  const whole = exports.default
  if (isStandard(whole) || isJsonSchema(whole) || Object(whole).constructor !== Object) {
    return exports
  }
  const { default: _whole, 'module.exports': _same, __esModule: _mark, ...named } = exports
  return { ...named, ...Object(whole) }
}
