import type { OutputPatch, PatchSink } from '../../data/patch.js'
import { Draft } from '../../output/draft.js'
import { PatchStream } from '../../output/patch-stream.js'
import { isSameValue, reviveDates } from '../../output/values.js'
import { awaitsPart, type Memory } from '../../repair/assemble.js'
import { setPatch, wholeAnswer } from '../../views/patches.js'
import type { Undo } from '../../wasm/dialect.js'
import type { OutputContract } from '../config/output-contract.js'
import type { Settings } from '../config/settings.js'
import type { Emit } from '../events.js'
import type { ValidAnswer } from '../result.js'
import { Continuation } from './continuation.js'
import type { Relay, Tap } from './relay.js'
import { type SentAnswer, sentAnswer } from './sent-answer.js'
import { Splice } from './splice.js'

/** Where an answer is being written: the reply's text, or the tool call with this index. */
type AnswerSource = 'text' | number

/** Told how a run's validated answer goes to a page, before its last patches are emitted. */
export type OnAnswer = (answer: SentAnswer) => void

/** Reads a streamed answer as it is written, to stop a runaway and, if asked, to emit patches. */
export class OutputRelay implements Relay {
  /** A reset can take anything back. */
  readonly committed = false
  readonly #output: OutputContract
  readonly #settings: Settings
  readonly #emit: Emit
  readonly #onAnswer: OnAnswer | undefined
  /** What has gone out since the last reset, if anything has. */
  #shown: Draft | undefined
  #attempt = 0
  /** Whether that is a cut answer, which stands even if a call for the rest of it fails. */
  #isKept = false

  constructor(output: OutputContract, settings: Settings, emit: Emit, onAnswer?: OnAnswer) {
    this.#output = output
    this.#settings = settings
    this.#emit = emit
    this.#onAnswer = onAnswer
  }

  open(undo: Undo | undefined, memory: Memory, isHeld: boolean): Tap {
    const { schema, answerTool } = this.#output
    const { mend, limits } = this.#settings
    let reader: PatchStream | undefined
    let current: AnswerSource | undefined
    const fresh: OutputPatch[] = []
    const collector = collectInto(fresh)
    const { kept } = memory
    const shown = this.#shown
    const follow = () =>
      kept && shown && new Continuation(kept, shown, { schema, options: { mend, limits, undo } })
    let rest = follow()
    this.#isKept = !!kept
    return {
      push: (delta) => {
        if (delta.type !== 'text' && delta.toolName !== answerTool) return undefined
        const source = delta.type === 'text' ? 'text' : delta.index
        // The first call of the answer tool outranks the text before it, and all that follows.
        if (source !== current && typeof current === 'number') return undefined
        if (source !== current || !reader) {
          reader?.close()
          this.discard(false)
          reader = new PatchStream(schema, { mend, limits, undo })
          current = source
          rest = follow()
        }
        const { reset, runaway } = reader.push(delta.text, collector)
        if (reset) this.discard(false)
        const patches = fresh.splice(0)
        // Corrected items are shown when they are back in their places.
        if (!awaitsPart(memory)) this.#show(isHeld ? [] : patches)
        else if (rest) this.#send(rest.push(delta.text, patches, reset))
        return runaway ? reader.text : undefined
      },
      // A reply that was not streamed is shown when it is settled.
      finish: () => this.#send(rest?.finish() ?? []),
      close: () => reader?.close(),
    }
  }

  discard(always: boolean): void {
    if (!this.#settings.partials || !(always || (this.#shown && !this.#isKept))) return
    this.#shown = undefined
    this.#emit({ type: 'output.reset', attempt: ++this.#attempt })
  }

  settle(answer: ValidAnswer): void {
    const { text, dates } = answer
    this.#onAnswer?.(sentAnswer(answer))
    if (!this.#settings.partials) return
    const shown = this.#shown
    // A continuation may have ended before all of it could be shown.
    if (shown && this.#isKept) {
      this.#send(new Splice(shown, (path) => path).take([wholeAnswer(text, dates)]))
    }
    this.#isKept = false
    if (shown && isSameValue(shown.snapshot(), reviveDates(JSON.parse(text), dates ?? []))) {
      this.#show(Array.from({ length: shown.openCount }, () => ['close']))
    } else {
      this.discard(false)
      this.#show([wholeAnswer(text, dates)])
    }
  }

  #show(patches: OutputPatch[]): void {
    if (!this.#settings.partials || patches.length === 0) return
    this.#shown ??= new Draft()
    this.#shown.apply(patches)
    this.#send(patches)
  }

  #send(patches: OutputPatch[]): void {
    if (patches.length > 0) this.#emit({ type: 'output.delta', patches })
  }
}

function collectInto(patches: OutputPatch[]): PatchSink {
  return {
    // A reset comes before a chunk's patches.
    reset() {},
    open: (key, empty) => patches.push(['open', key, empty]),
    set: (key, value, dates) => patches.push(setPatch(key, value, dates)),
    append: (text) => patches.push(['append', text]),
    close: () => patches.push(['close']),
  }
}
