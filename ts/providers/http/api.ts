import type { ModelRequest, ModelResponse, ProviderCapabilities } from '../../data/provider.js'
import type { Identity } from '../common/history.js'
import type { JsonObject } from '../common/json.js'
import type { OpenReply } from '../common/reply.js'

/** What the HTTP layer needs to know of one API. */
export interface Api extends Identity {
  capabilities: ProviderCapabilities
  /** The vendor's origin, and the environment variables that hold its key. */
  home?: { origin: string; variables: string[] } | undefined
  /** The variables whose key goes to an address from the environment, wherever that is. */
  keysBesideAddress?: string[]
  /** The one among those variables that holds a bearer token, whatever `keyHeader` is. */
  tokenVariable?: string
  /** Whether a call without a key is refused before it is sent. */
  needsKey: boolean
  /** The header that carries the key. The default is `authorization`, as a bearer token. */
  keyHeader?: string
  headers?: Record<string, string>
  /** What to do about a prompt that is too long, where there is more to do than shorten it. */
  overflowCure?: string
  prepare(request: ModelRequest, reply: OpenReply): WireCall
}

/** An API at the address that a call goes to. */
export interface Endpoint {
  api: Api
  baseUrl: URL
  /** The environment variable that the address came from, if it did. */
  variable: string | undefined
  /** With the user's corrections. */
  capabilities: ProviderCapabilities
}

/** One request, and how to read what comes back. */
export interface WireCall {
  /** Joined to the base URL. It may end in a query. */
  path: string
  /** With `providerOptions` in it. */
  body: JsonObject
  reader: ReplyReader
}

/** Reads one wire format into a `Reply`. A whole body is read like a stream of one event. */
export interface ReplyReader<Payload = never> {
  /** A stream is JSON, one payload a line. Otherwise it is server-sent events. */
  streamsLines?: boolean
  /** Takes a parsed payload and its text. Returns true when nothing more will follow. */
  read(payload: Payload, source: string): boolean
  /** The reply, if it is finished. `closed`: the body was whole, or its stream said `[DONE]`. */
  finish(closed: boolean): ModelResponse | undefined
  /** Turns an error that is really the model's slip into a reply that can be repaired. */
  recover?(error: JsonObject): ModelResponse | undefined
  /** If the server has more of this reply, gets ready for it, and gives the fields that ask for it. */
  goOn?(): JsonObject | undefined
}
