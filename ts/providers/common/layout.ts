import type { AssistantTurn, Call } from './history.js'
import type { JsonObject } from './json.js'

/**
 * One block of a turn as it was received. Opaque blocks are kept whole. Text and calls are only
 * marked, since the message holds them: a history that was edited is sent as edited.
 */
export interface Slot {
  block: JsonObject
  /** How many characters of the turn's text stood here. */
  text?: number
  /** The turn's next call stood here. */
  call?: true
}

/** The reasoning data of an API that wants a turn's blocks back in order. */
export interface Layout {
  slots: Slot[]
}

export interface FilledSlot {
  block: JsonObject
  text?: string
  call?: Call
}

/** Puts a turn's text and calls back among its opaque blocks, unless they no longer fit there. */
export function fillLayout({ echo, text, calls }: AssistantTurn<Layout>): FilledSlot[] | undefined {
  if (!Array.isArray(echo?.slots)) return undefined
  const { slots } = echo
  const lastText = slots.findLast((slot) => slot.text)
  if (slots.filter((slot) => slot.call).length !== calls.length || !lastText !== !text) {
    return undefined
  }
  let start = 0
  let nextCall = 0
  return slots.map((slot) => {
    const { block } = slot
    if (slot.call) return { block, call: calls[nextCall++] }
    if (!slot.text) return { block }
    const end = slot === lastText ? text.length : start + slot.text
    const piece = text.slice(start, end)
    start = end
    return { block, text: piece }
  })
}

/** A turn with nothing opaque in it: its text, then its calls. */
export function plainLayout({ text, calls }: AssistantTurn<unknown>): FilledSlot[] {
  const callSlots = calls.map((call) => ({ block: {}, call }))
  return text ? [{ block: {}, text }, ...callSlots] : callSlots
}

/**
 * Where the answer starts among a turn's blocks. Under a native format a model may write a whole
 * draft, run one of the server's tools, and write again. What follows the last such tool counts.
 */
export function answerStart<Block>(
  blocks: Block[],
  isText: (block: Block) => boolean,
  isServerTool: (block: Block) => boolean,
): number {
  const beforeLastText = blocks.slice(0, Math.max(0, blocks.findLastIndex(isText)))
  return beforeLastText.findLastIndex(isServerTool) + 1
}

/** Takes the drafts out of a turn's text, and keeps them as opaque blocks that `asBlock` makes. */
export function setDraftsAside(
  turn: Layout & { text: string },
  isServerTool: (block: JsonObject) => boolean,
  asBlock: (text: string) => JsonObject,
): Layout & { text: string } {
  let end = 0
  const blocks = turn.slots.map((slot) => {
    const start = end
    end += slot.text ?? 0
    return { slot, text: turn.text.slice(start, end) }
  })
  const first = answerStart(
    blocks,
    ({ text }) => text.trim() !== '',
    ({ slot }) => isServerTool(slot.block),
  )
  const drafts = blocks.slice(0, first).flatMap(({ slot, text }) => {
    if (!slot.text) return [slot]
    return text.trim() ? [{ block: { ...slot.block, ...asBlock(text) } }] : []
  })
  const answer = blocks.slice(first)
  return {
    slots: [...drafts, ...answer.map(({ slot }) => slot)],
    text: answer.map(({ text }) => text).join(''),
  }
}
