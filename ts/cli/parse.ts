import {
  type Fix,
  type ParseFailure,
  type ParseSuccess,
  parseStructuredOutputAsync,
} from 'trueshape'
import { counted, pathText } from '../data/wording.js'
import { COMMON_OPTIONS, keysOf, mendOf, readArguments, wholeNumber } from './arguments.js'
import { EXIT, InputError } from './exit.js'
import { PARSE_HELP } from './help.js'
import { inputFile, readLines, readUpTo } from './input.js'
import { loadSchema } from './schema.js'
import { MAX_LISTED, note, noteIssues, print, printJson, printJsonLine } from './terminal.js'

const OPTIONS = {
  ...COMMON_OPTIONS,
  lines: { type: 'boolean' },
  field: { type: 'string' },
  fixes: { type: 'boolean' },
  'max-bytes': { type: 'string' },
} as const

const DEFAULT_MAX_BYTES = 16 * 1024 * 1024

/** A blank line, or the fence around lines that were copied from a chat. */
const NO_REPLY = /^(```\w*)?$/

/** As the library's, but a record may also lack the reply that `--field` names. */
type CommandResult =
  | ParseSuccess<unknown>
  | (Omit<ParseFailure, 'reason'> & { reason: ParseFailure['reason'] | 'no-reply' })

type Read = (text: string) => Promise<CommandResult>

interface Shown {
  fixes?: boolean | undefined
  details?: boolean | undefined
  quiet?: boolean | undefined
}

/** `trueshape parse`. Resolves with the exit code. */
export async function parseCommand(args: string[]): Promise<number> {
  const { values, files } = readArguments('parse', args, OPTIONS)
  if (values.help) return print(PARSE_HELP).then(() => EXIT.done)
  const maxBytes = wholeNumber(values['max-bytes'], '--max-bytes') ?? DEFAULT_MAX_BYTES
  const options = { mend: mendOf(values.mend), limits: { maxBytes } }
  if (files.length > 1) {
    throw new InputError(`Give one file, not ${files.length}. See trueshape parse --help.`)
  }
  const input = inputFile(files[0], 'parse', [values.schema])
  const schema = await loadSchema(values)

  const read: Read = async (text) => {
    // A text past the limit was not read to its end, and the library refuses it for its size.
    const isRecord = values.field !== undefined && text.length <= maxBytes
    const reply = isRecord ? fieldOf(text, values.field ?? '') : text
    if (reply !== undefined) return parseStructuredOutputAsync(reply, schema, options)
    const error = `This is not JSON with a string at ${values.field}.`
    return { success: false, reason: 'no-reply', error, issues: [] }
  }
  return values.lines
    ? parseLines(readLines(input, maxBytes), read, values)
    : parseWhole(await readUpTo(input, maxBytes), read, values)
}

function fieldOf(record: string, path: string): string | undefined {
  try {
    const value = keysOf(path).reduce((parent, key) => parent[key], JSON.parse(record))
    return typeof value === 'string' ? value : undefined
  } catch {
    return undefined
  }
}

async function parseWhole(text: string, read: Read, shown: Shown): Promise<number> {
  const result = await read(text)
  if (shown.details) await printJson(result)
  if (!result.success) {
    note(`trueshape: ${result.error}`)
    noteIssues(result.issues, result.error)
    return EXIT.noValue
  }
  if (!shown.details) await printJson(result.data)
  if (shown.fixes) for (const fix of result.fixes) note(fixText(fix))
  return EXIT.done
}

async function parseLines(lines: AsyncIterable<string>, read: Read, shown: Shown): Promise<number> {
  const counts = { valid: 0, mended: 0, refused: 0 }
  let line = 0
  for await (const text of lines) {
    line++
    if (NO_REPLY.test(text.trim())) continue
    const result = await read(text)
    if (result.success) counts[result.fixes.length > 0 ? 'mended' : 'valid']++
    else if (++counts.refused <= MAX_LISTED) note(`trueshape: line ${line}: ${result.error}`)
    const isWhole = shown.fixes || shown.details || !result.success
    await printJsonLine(isWhole ? { line, ...result } : { line, success: true, data: result.data })
  }
  const { valid, mended, refused } = counts
  const total = counted(valid + mended + refused, 'reply', 'replies')
  if (!shown.quiet)
    note(`${total}: ${valid} valid as written, ${mended} mended, ${refused} refused`)
  return refused > 0 ? EXIT.noValue : EXIT.done
}

function fixText({ kind, path, span: [start, end] }: Fix): string {
  return `${kind} at ${pathText(path)}, characters ${start} to ${end}`
}
