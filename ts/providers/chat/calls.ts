import { isRandomId } from '../../turn/call.js'
import type { JsonObject } from '../common/json.js'
import { type OpenCall, type OpenReply, textOf } from '../common/reply.js'
import {
  type CallPiece,
  callsIn,
  canonicalArguments,
  isEmptyObject,
  type JoinedArguments,
  opensObject,
} from './call-pieces.js'

/** A tool call, or a piece of one. Servers leave out any of these fields. */
export interface CallDelta {
  index?: number | null
  id?: string | null
  function?: { name?: string | null; arguments?: unknown }
  extra_content?: JsonObject
}

/** A finished call, with the `extra_content` that came in its pieces. */
export interface JoinedCall extends Pick<CallPiece, 'extra'> {
  call: OpenCall
}

/** The pieces that share an index, an id and a name. They usually make one call: see `callsIn`. */
interface Track {
  id: string
  name: string
  pieces: CallPiece[]
  /** The call that the pieces are streamed to. A track that began after streaming stopped has none. */
  call: OpenCall | undefined
  endsInBrace: boolean
}

/** A call in a track, and its place among that track's calls. */
type TrackedCall = JoinedArguments & { track: Track; at: number }

/** Joins the pieces of streamed calls, whose `index` and `id` may be missing, empty or reused. */
export class CallJoiner {
  readonly #tracks: Track[] = []
  readonly #byIndex = new Map<number | undefined, Track>()
  readonly #byId = new Map<string, Track>()
  readonly #byIndexAndId = new Map<string, Track>()
  #arrivals = 0
  /**
   * Whether pieces are streamed to the reply as they arrive. This stops at the first piece that may
   * repeat an earlier one, since a streamed piece cannot be taken back. `finish` adds the rest.
   */
  #isStreaming = true

  constructor(private readonly reply: OpenReply) {}

  add(delta: CallDelta): void {
    const name = textOf(delta.function?.name)
    const text = textOf(delta.function?.arguments)
    const track = this.#trackOf(delta.index ?? undefined, String(delta.id ?? ''), name)
    const extra = delta.extra_content
    track.pieces.push({ text, arrival: this.#arrivals++, named: name !== '', extra })

    const { call } = track
    if (!call || !this.#isStreaming) return
    call.name = track.name
    if (!call.arguments && isEmptyObject(text)) return
    if (call.arguments && opensObject(text)) {
      this.#isStreaming = !track.endsInBrace && !text.startsWith(call.arguments)
    }
    if (text.trim()) track.endsInBrace = text.trimEnd().endsWith('}')
    if (this.#isStreaming) this.reply.addArguments(call, text)
  }

  /** Completes the reply's calls, and gives them in order. */
  finish(): JoinedCall[] {
    const found = this.#tracks.flatMap((track) =>
      callsIn(track.pieces, track.id !== '').map((written, at) => ({ ...written, track, at })),
    )
    found.sort((a, b) => (a.pieces[0]?.arrival ?? 0) - (b.pieces[0]?.arrival ?? 0))
    return this.#withoutRepeats(found).map(({ text, pieces, track, at }) => {
      const call = (at === 0 && track.call) || this.reply.addCall()
      call.id = track.id
      call.name = track.name
      this.reply.completeArguments(call, text)
      const extra = pieces.findLast((piece) => piece.extra)?.extra
      return { call, extra }
    })
  }

  /**
   * Drops the copies of a call that a server sent again under a new index, as LocalAI does. A model
   * may also make one call twice on purpose, so a copy is dropped only if its id is random and
   * every call with that id has the same name and arguments.
   */
  #withoutRepeats(found: TrackedCall[]): TrackedCall[] {
    const firsts = new Map<string, TrackedCall>()
    const shared = new Set<string>()
    for (const each of found) {
      const { id } = each.track
      const first = firsts.get(id)
      if (!first) firsts.set(id, each)
      else if (!this.#isRandom(each.track) || !isSameCall(first, each)) shared.add(id)
    }
    return found.filter((each) => shared.has(each.track.id) || firsts.get(each.track.id) === each)
  }

  /**
   * Whether an id looks made for one call, as `Lq7woT0puK4tQY6n` does. Some servers give every call
   * the same id, such as `call_0`, `call-tide_table` or the id of the reply.
   */
  #isRandom({ id, name }: Pick<Track, 'id' | 'name'>): boolean {
    return id !== this.reply.responseId && isRandomId(id, name)
  }

  #trackOf(index: number | undefined, id: string, name: string): Track {
    let track = this.#find(index, id)
    const namesAnother = track?.name && name && name !== track.name
    const isAnother = track?.name && name && id && track.id && id !== track.id
    if (!track || namesAnother || isAnother) {
      if (this.#byId.has(id) && this.#isRandom({ id, name })) this.#isStreaming = false
      const call = this.#isStreaming ? this.reply.addCall() : undefined
      track = { id, name, pieces: [], call, endsInBrace: false }
      this.#tracks.push(track)
    }
    track.id ||= id
    track.name ||= name
    this.#byIndex.set(index, track)
    if (id) {
      this.#byId.set(id, track)
      this.#byIndexAndId.set(`${index} ${id}`, track)
    }
    return track
  }

  #find(index: number | undefined, id: string): Track | undefined {
    const atIndex = this.#byIndex.get(index)
    if (!id) return index === undefined ? this.#tracks.at(-1) : atIndex
    // A known id under an unused index may start a new call. With no index, or with the index of
    // another call, the piece belongs to the call that has this id.
    const mayRepeat = index === undefined || atIndex?.id
    const known = mayRepeat ? this.#byId.get(id) : undefined
    return this.#byIndexAndId.get(`${index} ${id}`) ?? known ?? atIndex
  }
}

function isSameCall(a: TrackedCall, b: TrackedCall): boolean {
  const argumentsOf = ({ text }: TrackedCall) => canonicalArguments(text.trim() || '{}')
  return a.track.name === b.track.name && argumentsOf(a) === argumentsOf(b)
}
