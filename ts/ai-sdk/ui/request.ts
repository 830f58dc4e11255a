// Reads what `useChat` posts. Of a whole conversation, only what a user may say is taken: their new
// message, or their decisions.
import type { Approvals } from '../../data/approval.js'
import { bytesOf } from '../../data/bytes.js'
import type { FilePart, Message, Part } from '../../data/message.js'
import { field } from '../../options/check-options.js'
import { REPLY_SUFFIX } from './messages.js'

const MAX_ID_LENGTH = 200

/** A user's message. */
export interface Asking {
  question: Message & { id: string }
  regenerates: boolean
}

export type ChatRequest = Asking | { approvals: Approvals }

export type FileUrlTest = (url: URL) => boolean

/** A request that starts nothing. Its message goes to the browser. */
export class RefusedRequest extends Error {
  constructor(
    readonly code: 'invalid_request' | 'conversation_changed' | 'already_sent',
    why: string,
  ) {
    super(`${code}: ${why}`)
  }

  toResponse(): Response {
    return new Response(this.message, { status: this.code === 'invalid_request' ? 400 : 409 })
  }
}

const invalid = (why: string) => new RefusedRequest('invalid_request', why)

export function readRequest(body: unknown, allowFileUrl: FileUrlTest | undefined): ChatRequest {
  const messages = field(body, 'messages')
  const last = Array.isArray(messages) ? messages.at(-1) : field(body, 'message')
  const { id, role, parts } = Object(last)
  if (!Array.isArray(parts)) {
    throw invalid('The body must be the JSON that useChat posts: `messages`, each with `parts`.')
  }
  if (role === 'assistant') return { approvals: decisionsIn(parts) }
  if (role !== 'user') throw invalid("The last message must have the role 'user' or 'assistant'.")
  if (typeof id !== 'string' || id === '' || id.length > MAX_ID_LENGTH) {
    throw invalid(`The message needs an \`id\` of 1 to ${MAX_ID_LENGTH} characters.`)
  }
  if (id.endsWith(REPLY_SUFFIX))
    throw invalid(`Only a reply's \`id\` may end in '${REPLY_SUFFIX}'.`)
  const question = { role: 'user' as const, content: contentOf(parts, allowFileUrl), id }
  return { question, regenerates: field(body, 'trigger') === 'regenerate-message' }
}

function decisionsIn(parts: unknown[]): Approvals {
  const decided = parts.filter((part) => field(part, 'state') === 'approval-responded')
  if (decided.length === 0) {
    throw invalid("The last message is the assistant's, and holds no answer to an approval.")
  }
  const entries = decided.map((part) => {
    const { id, approved, reason } = Object(field(part, 'approval'))
    if (typeof id !== 'string' || typeof approved !== 'boolean') {
      throw invalid('An approval must be { id, approved }, with a string and true or false.')
    }
    // The quotes mark it as the user's words: for the model, and for a reload, which shows no others.
    const hasReason = !approved && typeof reason === 'string' && reason !== ''
    return [id, hasReason ? { denied: JSON.stringify(reason) } : approved]
  })
  return Object.fromEntries(entries)
}

function contentOf(parts: unknown[], allowFileUrl: FileUrlTest | undefined): Message['content'] {
  const content = parts.flatMap((part): Part | [] => {
    const { type, text } = Object(part)
    if (type === 'file') return fileOf(part, allowFileUrl)
    if (type === 'text' && typeof text === 'string') return text.trim() ? { type, text } : []
    throw invalid("A user's message may hold only parts of the types 'text' and 'file'.")
  })
  const [first] = content
  if (!first) throw invalid('The message is empty.')
  return content.length === 1 && first.type === 'text' ? first.text : content
}

function fileOf(part: unknown, allowFileUrl: FileUrlTest | undefined): FilePart {
  const { mediaType, url, filename } = Object(part)
  if (typeof mediaType !== 'string' || mediaType === '' || typeof url !== 'string') {
    throw invalid('A file needs a `mediaType` and a `url`.')
  }
  const data = holdsBytes(url) ? url : allowedAddress(url, allowFileUrl)
  return { type: 'file', mediaType, data, ...(typeof filename === 'string' && { filename }) }
}

function holdsBytes(url: string): boolean {
  try {
    return bytesOf(url) !== undefined
  } catch {
    throw invalid("A file's `data:` URL does not hold valid base64.")
  }
}

/** Gives the address as it was parsed, so that what is fetched is what was tested. */
function allowedAddress(url: string, allowFileUrl: FileUrlTest | undefined): string {
  if (URL.canParse(url) && allowFileUrl?.(new URL(url)) === true) return new URL(url).href
  throw invalid('A file must be a `data:` URL, or have an address that `allowFileUrl` accepts.')
}
