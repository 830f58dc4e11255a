import { type JsonObject, tryParse } from '../common/json.js'
import { type OpenCall, type Reply, textOf } from '../common/reply.js'

/** A tool call, or a piece of one. Servers leave out any of these fields. */
export interface CallDelta {
  index?: number | null
  id?: string | null
  function?: { name?: string | null; arguments?: unknown }
  extra_content?: JsonObject
}

/** Joins the pieces of streamed calls, whose `index` and `id` may be missing, empty or reused. */
export function callJoiner(reply: Reply): (delta: CallDelta) => OpenCall {
  const byIndex = new Map<number | undefined, OpenCall>()
  const byId = new Map<string, OpenCall>()
  const endInBrace = new Set<OpenCall>()
  let namedAgain: OpenCall | undefined

  return (delta) => {
    const index = delta.index ?? undefined
    const id = String(delta.id ?? '')
    const name = textOf(delta.function?.name)
    const piece = textOf(delta.function?.arguments)
    let call = byId.get(`${index} ${id}`) ?? byIndex.get(index)
    if (index === undefined && !id) call = reply.calls.at(-1)
    if (call?.name && name) {
      if (name !== call.name || (id && call.id && id !== call.id)) call = undefined
      else namedAgain = call
    }
    // A name may be repeated on every piece, so it starts a call only with a second object.
    if (call && call === namedAgain && endInBrace.has(call) && /^\s*\{/.test(piece)) {
      if (tryParse(call.arguments)) call = reply.addCall(id, call.name)
    }
    call ??= reply.addCall(id)
    call.id ||= id
    call.name ||= name
    byIndex.set(index, call)
    if (id) byId.set(`${index} ${id}`, call)
    if (piece.trimEnd().endsWith('}')) endInBrace.add(call)
    else if (piece.trim()) endInBrace.delete(call)
    reply.addArguments(call, piece)
    return call
  }
}
