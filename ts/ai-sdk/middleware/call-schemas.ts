// A middleware is given a call's JSON Schema, and not the validator that it was made from. This
// finds what can judge in that validator's place.
import type { JsonSchemaObject } from '../../data/provider.js'
import { ConfigError, SchemaError, WasmError } from '../../errors.js'
import { LruMap } from '../../lru-map.js'
import { isRecord } from '../../options/check-options.js'
import { valueAt } from '../../output/values.js'
import { deriveJsonSchema } from '../../schema/derive.js'
import { validatorOf } from '../../schema/library.js'
import type { StandardSchema } from '../../schema/standard.js'
import { withJsonSchema } from '../../schema/with-json-schema.js'
import { likelyVerdict, unjudgedPart } from './likely-verdict.js'
import { withRawPreprocess, zodBehind } from './zod-validator.js'

const MAX_CACHED_SCHEMAS = 128

/** `Output.array` and `Output.choice` ask the model for an object with just this key. */
const ENVELOPE_KEYS = ['elements', 'result']
const ELEMENT_PATH = ['properties', 'elements', 'items']

/** The AI SDK has every validator converted to this draft. */
const CONVERTED_DRAFT = 'http://json-schema.org/draft-07/schema#'

/** Ways to judge by a JSON Schema. All but `asSent` drop undeclared keys, as validators do. */
export interface StandIns {
  /** By the standard. This and `opened` load the validator's binary when they first judge. */
  asSent: StandardSchema
  /** By the standard, once the keys are dropped. */
  opened: StandardSchema
  /** Refuses only what the validator behind the schema is likely to refuse. */
  likely: StandardSchema
  /** The same, and where there may be no validator, by the standard for the other keywords. */
  thorough: StandardSchema
  /** The same, but takes anything in a field that seems to have a `.catch()`. */
  forgiving: StandardSchema
  /** Checks nothing, so that a reply is refused only if it is ambiguous or would lose data. */
  unchecked: StandardSchema
}

// The AI SDK derives a new JSON Schema object for each call, so the text is the key.
const standIns = new LruMap<string, StandIns>(MAX_CACHED_SCHEMAS)

/** The stand-ins for a JSON Schema that a call carries. Without one, any JSON is valid. */
export function standInsFor(sent: JsonSchemaObject = {}): StandIns {
  const text = JSON.stringify(sent, wrapsElements(sent) ? referToElement : undefined)
  const made = standIns.get(text) ?? makeStandIns(text)
  standIns.set(text, made)
  return made
}

function wrapsElements(sent: JsonSchemaObject): boolean {
  return sent.$schema === CONVERTED_DRAFT && envelopeKey(sent) === 'elements'
}

/** `Output.array` moves an element's schema, and leaves its references to itself pointing at the root. */
function referToElement(key: string, value: unknown): unknown {
  if (key !== '$ref' || typeof value !== 'string') return value
  return value.replace(
    /^#(?!\/(definitions|\$defs|properties\/elements)\/)/,
    `#/${ELEMENT_PATH.join('/')}`,
  )
}

function makeStandIns(text: string): StandIns {
  const sent: JsonSchemaObject = JSON.parse(text)
  // The core looks for data under an undeclared key only where the schema does not forbid the key.
  const open = JSON.parse(text, (key, value) =>
    key === 'additionalProperties' && value === false ? undefined : value,
  )
  // Converters call a URL in any script a `uri`.
  const anyScript = JSON.parse(text, (key, value) =>
    key === 'format' && value === 'uri' ? 'iri' : value,
  )
  const likely = (value: unknown) => likelyVerdict(value, sent)
  const exactly = (schema: JsonSchemaObject) => {
    let validator: StandardSchema | undefined
    return async (value: unknown) => {
      validator ??= await exactValidator(schema, likely)
      return validator['~standard'].validate(value)
    }
  }
  const opened = exactly(anyScript)
  const unjudged = hasConverterOrder(sent) ? undefined : unjudgedPart(text)
  const judgeRest = unjudged && exactly(unjudged)
  const thoroughly = (mayCatch?: boolean) =>
    described(open, (value) => {
      const verdict = likelyVerdict(value, sent, mayCatch)
      return verdict.issues || !judgeRest ? verdict : judgeRest(verdict.value)
    })
  const unchecked = described(open, (value) => ({ value: likely(value).value }))
  return {
    asSent: described(sent, exactly(sent)),
    opened: described(open, (value) => opened(likely(value).value)),
    likely: described(open, likely),
    thorough: thoroughly(),
    forgiving: thoroughly(true),
    unchecked,
  }
}

/**
 * Whether the order of a schema's keys gives its converter away. People write `$schema` first. Zod 3
 * and Valibot write it last, and the AI SDK then closes Valibot's object.
 */
function hasConverterOrder(sent: JsonSchemaObject): boolean {
  return /,\$schema(,additionalProperties)?$/.test(Object.keys(sent).join())
}

type Validation = StandardSchema['~standard']['validate']

function described(schema: JsonSchemaObject, validate: Validation): StandardSchema {
  return withJsonSchema({ '~standard': { version: 1, vendor: 'trueshape', validate } }, schema)
}

async function exactValidator(schema: JsonSchemaObject, likely: Validation) {
  // Its binary is five times the size of all else, and most calls never need it.
  const { jsonSchema } = await import('../../json-schema/json-schema.js').catch((cause) => {
    const message =
      'The chunk that validates JSON Schemas could not be loaded. Deploy all the files that your bundler wrote, or give trueshapeMiddleware a `schema`.'
    throw new WasmError('wasm_unavailable', message, { cause })
  })
  try {
    return jsonSchema(JSON.parse(JSON.stringify(schema), spellOutNullable), {
      checkSpelling: false,
    })
  } catch (error) {
    // A schema that breaks the standard must not stop a call that worked without us.
    if (error instanceof SchemaError) return described(schema, likely)
    throw error
  }
}

/** OpenAPI's `nullable` in the standard's terms. What a `$ref` may point into stays in its place. */
function spellOutNullable(_key: string, part: unknown): unknown {
  if (!isRecord(part) || (part as JsonSchemaObject).nullable !== true) return part
  const { type, enum: options, const: only, $ref, allOf, anyOf, oneOf, ...rest } = Object(part)
  const others = { type, enum: options, const: only, $ref, allOf, anyOf, oneOf }
  // Where only the type shuts out a null, the issues stay as exact as they were.
  if (Object.values(others).every((each) => each === undefined || each === type)) {
    return type ? { ...rest, type: [...new Set([type, 'null'].flat())] } : rest
  }
  return { ...rest, anyOf: [others, { type: 'null' }] }
}

/**
 * Whether a JSON Schema looks converted from a validator, which will then have the last word. The
 * AI SDK's `jsonSchema()` has none by default, and is sent as it was written.
 */
export function looksConverted(sent: JsonSchemaObject): boolean {
  // The envelope is the AI SDK's work whatever it holds.
  const own = valueAt(sent, wrapsElements(sent) ? ELEMENT_PATH : []) ?? sent
  return sent.$schema === CONVERTED_DRAFT && !showsHandwriting(own)
}

/**
 * The AI SDK gives every object of a converted schema an `additionalProperties`, which then follows
 * its `properties`. No converter to draft 7 writes `nullable`.
 */
function showsHandwriting(part: unknown): boolean {
  if (!isRecord(part)) return false
  const { type, properties, items, anyOf, oneOf, nullable } = part as JsonSchemaObject
  const keywords = Object.keys(part)
  const isClosedLast = keywords.indexOf('additionalProperties') > keywords.indexOf('properties')
  if (nullable === true || (type === 'object' && !isClosedLast)) return true
  return [Object.values(Object(properties)), items, anyOf, oneOf].flat().some(showsHandwriting)
}

/** The call's own validator, if its JSON Schema carries that. */
export function carriedValidator(sent: JsonSchemaObject): StandardSchema | undefined {
  // Zod's `.meta()` can add any keyword, so only the root is looked at.
  const isLeftOpen = sent.type === 'object' && sent.additionalProperties === undefined
  return sent.$schema === CONVERTED_DRAFT && !isLeftOpen ? zodBehind(sent) : undefined
}

/** The same, if the AI SDK is sure to run it. It does not for `jsonSchema(z.toJSONSchema(…))`. */
export function enforcedValidator(sent: JsonSchemaObject): StandardSchema | undefined {
  // The AI SDK adds this key to what Zod gave it.
  const wasClosedBySdk = Object.getOwnPropertyNames(sent).at(-1) === 'additionalProperties'
  return wasClosedBySdk ? carriedValidator(sent) : undefined
}

/** Whether a validator refuses a value as it stands. To the AI SDK, one that throws does. */
export async function refuses(validator: StandardSchema, value: unknown): Promise<boolean> {
  try {
    return !!(await validatorOf(validator).run(value)).issues
  } catch {
    return true
  }
}

/** What judges the answers of one call. */
export interface AnswerSchemas {
  schema: StandardSchema
  /** Set if the answer goes on to a validator that we cannot run, which may take more than `schema`. */
  hidden?: Pick<StandIns, 'forgiving' | 'unchecked'>
}

/** Picks the judges of a call's answers. `given` is the middleware's `schema`. */
export function answerSchemas(
  sent: JsonSchemaObject | undefined,
  given: StandardSchema | undefined,
): AnswerSchemas {
  if (given) {
    checkEnvelope(given, sent)
    return { schema: withRawPreprocess(given) }
  }
  if (!sent) return { schema: standInsFor().unchecked }
  const carried = carriedValidator(sent)
  if (carried) return { schema: carried }
  const standIns = standInsFor(sent)
  if (!looksConverted(sent)) return { schema: standIns.asSent }
  // The AI SDK's own check of a choice is just what its schema says.
  if (choicesOf(sent)) return { schema: standIns.likely }
  return { schema: standIns.opened, hidden: standIns }
}

/** The one key of a schema that is the AI SDK's envelope. */
export function envelopeKey(sent: JsonSchemaObject | undefined): string | undefined {
  const keys = Object.keys(sent?.properties ?? {})
  return keys.length === 1 ? ENVELOPE_KEYS.find((key) => key === keys[0]) : undefined
}

/** The options of an `Output.choice`. */
export function choicesOf(sent: JsonSchemaObject | undefined): string[] | undefined {
  if (envelopeKey(sent) !== 'result' || !valueAt(sent, ['required', 0])) return undefined
  const { type, enum: options, ...others } = Object(valueAt(sent, ['properties', 'result']))
  return type === 'string' && Object.keys(others).length === 0 ? options : undefined
}

/** Refuses a user's schema that describes what is inside the envelope the model is asked for. */
function checkEnvelope(schema: StandardSchema, sent: JsonSchemaObject | undefined): void {
  const key = envelopeKey(sent)
  if (key === undefined || deriveJsonSchema(schema).includes(`"${key}":`)) return
  throw new ConfigError(
    `This call asks the model for { "${key}": … }, as Output.array and Output.choice do. Give trueshapeMiddleware a schema of that whole object, or no schema.`,
  )
}
