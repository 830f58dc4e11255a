import type { Path } from '../../model/issue.js'
import type { OutputPatch } from '../../model/patch.js'
import { Draft } from '../../output/draft.js'
import { PatchStream } from '../../output/patch-stream.js'
import { isSameValue } from '../../output/values.js'
import type { Emit } from '../events.js'
import type { OutputContract, Relay, Tap } from '../run-state.js'
import type { Settings } from '../settings.js'

/** Where an answer is being written: the reply's text, or the tool call with this index. */
type Source = 'text' | number

/** Reads a streamed answer as it is written, to stop a runaway and, if asked, to emit patches. */
export class OutputRelay implements Relay {
  /** A reset can take anything back. */
  readonly committed = false
  readonly #output: OutputContract
  readonly #settings: Settings
  readonly #emit: Emit
  /** The patches that have gone out since the last reset. */
  #shown: OutputPatch[] = []
  #attempt = 0

  constructor(output: OutputContract, settings: Settings, emit: Emit) {
    this.#output = output
    this.#settings = settings
    this.#emit = emit
  }

  open(undo: number): Tap {
    const { schema, answerTool } = this.#output
    const { mend, limits } = this.#settings
    let reader: PatchStream | undefined
    let current: Source | undefined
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
        }
        const { reset, patches, runaway } = reader.push(delta.text)
        if (reset) this.discard(false)
        this.#show(patches)
        return runaway ? reader.text : undefined
      },
      // A reply that was not streamed is shown when it is settled.
      finish() {},
      close: () => reader?.close(),
    }
  }

  discard(always: boolean): void {
    if (!this.#settings.partials || (!always && this.#shown.length === 0)) return
    this.#shown = []
    this.#emit({ type: 'output.reset', attempt: ++this.#attempt })
  }

  settle({ text, dates }: { text: string; dates?: Path[] }): void {
    if (!this.#settings.partials) return
    const whole = wholeAnswer(text, dates)
    if (this.#shown.length > 0 && isSameValue(build(this.#shown), build([whole]))) {
      let open = 0
      for (const [kind] of this.#shown) open += kind === 'open' ? 1 : kind === 'close' ? -1 : 0
      this.#show(Array.from({ length: open }, () => ['close']))
    } else {
      this.discard(false)
      this.#show([whole])
    }
  }

  #show(patches: OutputPatch[]): void {
    if (!this.#settings.partials || patches.length === 0) return
    for (const patch of patches) this.#shown.push(patch)
    this.#emit({ type: 'output.delta', patches })
  }
}

/** The patch that sets the root to a validated answer. */
export function wholeAnswer(text: string, dates: Path[] | undefined): OutputPatch {
  return dates?.length ? ['set', null, JSON.parse(text), dates] : ['set', null, JSON.parse(text)]
}

function build(patches: readonly OutputPatch[]): unknown {
  const draft = new Draft()
  draft.apply(patches)
  return draft.snapshot()
}
