import { createOutputParser } from '../dist/esm/index.js'
import { byId, columns, element, jsonBlock, jsonSection, notice, quiet, section } from './dom.js'
import { excerpt } from './excerpt.js'
import { refusalNotice, verdictOf } from './result-view.js'

const TICK_MS = 45
/** A long reply arrives in larger chunks, so that a replay never takes more ticks than this. */
const MAX_TICKS = 150
/** How much of each text a tick draws. */
const MAX_DRAWN_EACH_TICK = 2000

/** Feeds a reply to the streaming parser, played or scrubbed, and draws each snapshot. */
export class Replay {
  #button = byId('play')
  #slider = byId('position')
  #input
  #parser
  #received = 0
  #timer

  constructor() {
    this.#button.onclick = () => (this.#timer ? this.#pause() : this.#play())
    this.#slider.oninput = () => {
      this.#pause()
      this.#seek(this.#slider.valueAsNumber)
    }
  }

  /** Starts over with `{ reply, schema, checks, mend, finishReason }`, or stops if there is none. */
  load(input) {
    this.#pause()
    this.#input = input
    this.#button.disabled = this.#slider.disabled = !input
    this.#slider.max = input?.reply.length ?? 0
    this.#parser?.end()
    this.#parser = undefined
    if (input) this.#seek(0)
  }

  #play() {
    const { length } = this.#input.reply
    if (this.#received === length) this.#seek(0)
    this.#button.textContent = 'Pause'
    this.#timer = setInterval(() => {
      this.#seek(Math.min(length, this.#received + Math.max(3, Math.ceil(length / MAX_TICKS))))
      if (this.#received === length) this.#pause()
    }, TICK_MS)
  }

  #pause() {
    clearInterval(this.#timer)
    this.#timer = undefined
    this.#button.textContent = 'Play'
  }

  #seek(position) {
    const { reply, schema, mend, finishReason } = this.#input
    if (!this.#parser || position < this.#received) {
      this.#parser?.end()
      this.#parser = createOutputParser(schema, { mend })
      this.#received = 0
    }
    this.#parser.push(reply.slice(this.#received, position))
    this.#received = position
    const snapshot = this.#parser.snapshot()
    const result = position === reply.length ? this.#parser.end({ finishReason }) : undefined
    if (result) this.#parser = undefined
    this.#draw(result?.success ? result.data : snapshot, result)
  }

  #draw(value, result) {
    const { reply, checks } = this.#input
    const part = (start, end) => excerpt(reply.slice(start, end), MAX_DRAWN_EACH_TICK)
    this.#slider.value = this.#received
    byId('progress').textContent = `${this.#received} / ${reply.length}`
    const waiting = !result && element('span', { class: 'waiting' }, part(this.#received))
    byId('replay').replaceChildren(
      columns(
        section('Received', element('pre', {}, [part(0, this.#received), waiting])),
        result
          ? jsonSection('Snapshot', value)
          : section('Snapshot', jsonBlock(value, MAX_DRAWN_EACH_TICK)),
      ),
      result
        ? endNotice(reply, result, checks)
        : quiet('Strings grow. Numbers, booleans and enum values appear only when complete.'),
    )
  }
}

function endNotice(reply, result, checks) {
  if (!result.success) return refusalNotice(reply, result)
  const { tone, text } = verdictOf(result, checks)
  return notice(tone, text)
}
