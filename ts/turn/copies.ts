// Markup that a model has read, in a mail or a web page, must stay text when the model repeats it.
import { textOfFile } from '../data/bytes.js'
import { partsOf } from '../data/history.js'
import type { Message, Part } from '../data/message.js'

/** All that a model was shown for one reply. */
export interface ShownToModel {
  system?: string
  messages: readonly Message[]
  tools: readonly { description?: string }[]
}

/** `&lt;`, `&amp;#60;`, `\u003c`, `\x3c` and `%3C`. */
const ESCAPE =
  /&(?:amp;)*(?:(lt|gt|quot|apos|amp)|#(\d{1,7})|#x([\da-f]{1,6}));|\\+u([\da-f]{4})|(?:\\+x|%)([2-7][\da-f])/gi
const ENTITIES: Record<string, string> = { lt: '<', gt: '>', quot: '"', apos: "'", amp: '&' }

/** A line's end, also in JSON or HTML, and the marks of a listing, a quotation or a diff after it. */
const LINE_START = /(?:\n|\\n|<br ?\/?>)(?:[ >+#*|-]|\d{1,7}(?:[\t:|→]|\\t)){0,24}/gi

/** A test of whether some markup stands in what the model was shown, its own replies aside. */
export function copyTest({ system, messages, tools }: ShownToModel): (markup: string) => boolean {
  const parts = messages.filter(({ role }) => role !== 'assistant').flatMap(partsOf)
  const texts = [system, ...tools.map(({ description }) => description), ...parts.map(textOf)]
  const shown = essence(texts.join('\n'))
  return (markup) => shown.includes(essence(markup))
}

function textOf(part: Part): string | undefined {
  if (part.type === 'text') return part.text
  if (part.type === 'tool-result') return JSON.stringify(part.output)
  return part.type === 'file' ? textOfFile(part) : undefined
}

/** Without what differs between a text and its copy: escapes, line marks, spacing, quotes, letter case. */
function essence(text: string): string {
  const unescaped = text.replace(ESCAPE, (_, name, decimal, ...hex) => {
    if (name) return ENTITIES[name.toLowerCase()] as string
    const code = decimal ? Number(decimal) : Number.parseInt(hex.slice(0, 3).find(Boolean), 16)
    return String.fromCodePoint(Math.min(code, 0x10ffff))
  })
  return unescaped
    .replace(LINE_START, '')
    .replace(/\\+[rt]?|[\s,"'“”‘’\p{Cf}]/gu, '')
    .toLowerCase()
}
