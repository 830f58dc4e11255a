// What a file says of its own encryption.
import { contentOfString, forEachToken, isString } from '../strings.js'

export interface Encryption {
  /** The values of its dictionary, by paths such as `/R` and `/CF/StdCF/CFM`. A string is binary text. */
  entries: Map<string, string>
  /** The file's ID, as binary text. */
  id: string
  /** What the trailer of an update to the file must repeat. */
  trailer: string
}

/** An encryption dictionary has fewer characters, and so has a file's ID. */
const MAX_ENTRY = 4096

/** Nothing if the file is not encrypted. */
export function encryptionOf(
  file: string,
  bodyOf: (reference: string) => string,
): Encryption | undefined {
  const lastValueOf = (key: RegExp) => {
    const found = [...file.matchAll(key)].at(-1)
    if (!found) return undefined
    const start = found.index + found[0].length
    return file.slice(start, start + MAX_ENTRY)
  }
  const rest = lastValueOf(/\/Encrypt\s*(?=<<|\d+\s+\d+\s+R)/g)
  if (rest === undefined) return undefined
  const reference = /^\d+\s+\d+\s+R/.exec(rest)?.[0]
  const dictionary = reference ? bodyOf(reference) : dictionaryAtStartOf(rest)
  const [id = '<>'] = tokensOf(lastValueOf(/\/ID\s*\[(?=\s*[<(])/g) ?? '')
  return {
    entries: entriesOf(dictionary),
    id: contentOfString(id),
    trailer: `/Encrypt ${reference ?? dictionary} /ID [${id} ${id}]`,
  }
}

function dictionaryAtStartOf(text: string): string {
  const tokens = tokensOf(text)
  let depth = 0
  const end = tokens.findIndex((token) => {
    depth += token === '<<' ? 1 : token === '>>' ? -1 : 0
    return depth === 0
  })
  return tokens.slice(0, end + 1).join(' ')
}

function tokensOf(text: string): string[] {
  const tokens: string[] = []
  forEachToken(text, (token) => tokens.push(token))
  return tokens
}

/** Of a list, only the first value is kept. */
function entriesOf(dictionary: string): Encryption['entries'] {
  const entries = new Map<string, string>()
  /** The path of each dictionary that is open. */
  const open: string[] = []
  let key: string | undefined
  forEachToken(dictionary, (token) => {
    if (key === undefined && token[0] === '/') {
      key = `${open.at(-1)}${token}`
      return
    }
    if (token === '<<') open.push(key ?? '')
    else if (token === '>>') open.pop()
    else if (key && open.length > 0)
      entries.set(key, isString(token) ? contentOfString(token) : token)
    key = undefined
  })
  return entries
}
