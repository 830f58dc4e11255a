// From the arguments to the variants: each model with each file of instructions, or a file's own.
import { dirname, isAbsolute, join, parse } from 'node:path'
import { isRecord } from '../../options/check-options.js'
import { readArguments } from '../arguments.js'
import { InputError, messageOf } from '../exit.js'
import { readText } from '../input.js'
import { SETTING_OPTIONS, type SettingValues } from '../settings.js'

/** Options of the job as a whole. All variants have one schema, since they have one set of labels. */
const NOT_FOR_A_VARIANT = [
  ...['schema', 'export', 'details', 'quiet', 'help'],
  ...['concurrency', 'rpm', 'max-wait', 'timeout'],
]

/** The arguments that say what the variants are. */
type VariantArguments = Omit<SettingValues, 'model' | 'instructions-file'> & {
  model?: string[] | undefined
  'instructions-file'?: string[] | undefined
  variants?: string | undefined
}

/** The options of each variant, as `trueshape extract` would get them, by its name. */
export async function variantsOf(args: VariantArguments): Promise<Map<string, SettingValues>> {
  const { model: models = [], 'instructions-file': files = [], variants, ...shared } = args
  const named = new Map<string, SettingValues>()
  if (variants !== undefined) {
    if (models.length > 1 || files.length > 1) {
      throw new InputError('Beside --variants, give --model and --instructions-file at most once.')
    }
    const defaults = { ...shared, model: models[0], 'instructions-file': files[0] }
    const given = await readJsonObject(variants)
    for (const [name, options] of Object.entries(given)) {
      named.set(name, { ...defaults, ...optionsIn(options, name, variants) })
    }
    if (named.size > 0) return named
    throw new InputError(`${variants} names no variant.`)
  }
  if (models.length === 0)
    throw new InputError('--model PROVIDER/ID or --variants FILE is required.')
  const stems = files.map((file) => parse(file).base)
  const labels = new Set(stems).size === stems.length ? stems : files
  for (const model of models) {
    for (const [at, file] of (files.length > 0 ? files : [undefined]).entries()) {
      const parts = files.length > 1 ? [models.length > 1 && model, labels[at]] : [model]
      const stem = parts.filter(Boolean).join(' with ')
      // The same variant twice shows how large the noise is.
      let name = stem
      for (let count = 2; named.has(name); count++) name = `${stem} (${count})`
      named.set(name, { ...shared, model, 'instructions-file': file })
    }
  }
  return named
}

/** The JSON object that a file holds. */
export async function readJsonObject(file: string): Promise<Record<string, unknown>> {
  const text = await readText(file)
  let json: unknown
  try {
    json = JSON.parse(text)
  } catch (error) {
    throw new InputError(`${file} is not JSON: ${messageOf(error)}`)
  }
  if (isRecord(json)) return json
  throw new InputError(`${file} must hold an object. See trueshape eval --help.`)
}

function optionsIn(options: unknown, name: string, file: string): SettingValues {
  const where = `The variant "${name}" in ${file}`
  if (!isRecord(options)) {
    throw new InputError(`${where} must be an object, such as {"model": "ollama/qwen3:8b"}.`)
  }
  const known = Object.keys(SETTING_OPTIONS).filter((key) => !NOT_FOR_A_VARIANT.includes(key))
  const args = Object.entries(options).flatMap(([key, given]) => {
    if (!known.includes(key)) {
      throw new InputError(`${where} has no option "${key}". Its options are: ${known.join(', ')}.`)
    }
    return [given].flat().map((value) => {
      if (value === true) return `--${key}`
      if (typeof value === 'string' || typeof value === 'number') return `--${key}=${value}`
      throw new InputError(`${where} must have a text, a number or true for "${key}".`)
    })
  })
  const { values } = readArguments('eval', args, SETTING_OPTIONS)
  const instructions = values['instructions-file']
  if (instructions === undefined || isAbsolute(instructions)) return values
  return { ...values, 'instructions-file': join(dirname(file), instructions) }
}
