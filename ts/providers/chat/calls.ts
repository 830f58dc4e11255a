import type { JsonObject } from '../common/json.js'
import { type OpenCall, type Reply, textOf } from '../common/reply.js'
import { callsIn, isEmptyObject, opensObject, type Piece } from './call-pieces.js'

/** A tool call, or a piece of one. Servers leave out any of these fields. */
export interface CallDelta {
  index?: number | null
  id?: string | null
  function?: { name?: string | null; arguments?: unknown }
  extra_content?: JsonObject
}

/** A finished call, with what its pieces said besides its arguments. */
export interface JoinedCall extends Pick<Piece, 'parsed' | 'extra'> {
  call: OpenCall
}

/** The pieces that seem to be of one call. */
interface Track {
  id: string
  name: string
  pieces: Piece[]
  /** The call in the reply, if it began while pieces were being passed on. */
  call: OpenCall | undefined
  endsInBrace: boolean
}

/** Joins the pieces of streamed calls, whose `index` and `id` may be missing, empty or reused. */
export class CallJoiner {
  readonly #tracks: Track[] = []
  readonly #byIndex = new Map<number | undefined, Track>()
  readonly #byId = new Map<string, Track>()
  readonly #byIndexAndId = new Map<string, Track>()
  #arrivals = 0
  /** Pieces are passed on until one may be a repeat. Only the stream's end can tell. */
  #passesOn = true

  constructor(private readonly reply: Reply) {}

  add(delta: CallDelta, parsed: boolean): void {
    const name = textOf(delta.function?.name)
    const text = textOf(delta.function?.arguments)
    const track = this.#trackOf(delta.index ?? undefined, String(delta.id ?? ''), name)
    const extra = delta.extra_content
    track.pieces.push({ text, arrival: this.#arrivals++, named: name !== '', parsed, extra })

    const { call } = track
    if (!call || !this.#passesOn) return
    call.name = track.name
    if (!call.arguments && isEmptyObject(text)) return
    if (call.arguments && opensObject(text)) {
      this.#passesOn = !track.endsInBrace && !text.startsWith(call.arguments)
    }
    if (text.trim()) track.endsInBrace = text.trimEnd().endsWith('}')
    if (this.#passesOn) this.reply.addArguments(call, text)
  }

  /** Completes the reply's calls, and gives them in order. */
  finish(): JoinedCall[] {
    const found = this.#tracks.flatMap((track) =>
      callsIn(track.pieces, track.id !== '').map((written, at) => ({ ...written, track, at })),
    )
    found.sort((a, b) => (a.pieces[0]?.arrival ?? 0) - (b.pieces[0]?.arrival ?? 0))
    return found.map(({ text, pieces, track, at }) => {
      const call = (at === 0 && track.call) || this.reply.addCall()
      call.id = track.id
      call.name = track.name
      this.reply.completeArguments(call, text)
      const extra = pieces.findLast((piece) => piece.extra)?.extra
      return { call, extra, parsed: pieces.some((piece) => piece.parsed) }
    })
  }

  #trackOf(index: number | undefined, id: string, name: string): Track {
    let track = this.#find(index, id)
    const namesAnother = track?.name && name && name !== track.name
    const isAnother = track?.name && name && id && track.id && id !== track.id
    if (!track || namesAnother || isAnother) {
      const call = this.#passesOn ? this.reply.addCall() : undefined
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
    // A known id under a new index is a new call. Under none, or another call's, it is a repeat.
    const mayRepeat = index === undefined || atIndex?.id
    const known = mayRepeat ? this.#byId.get(id) : undefined
    return this.#byIndexAndId.get(`${index} ${id}`) ?? known ?? atIndex
  }
}
