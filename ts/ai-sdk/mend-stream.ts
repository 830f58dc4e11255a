import { earlyEndError } from './errors.js'
import type { MendedCall } from './mended-call.js'
import { answerText, endedEarly, isAnswerText, isLocalCall, ReplyBuilder } from './reply.js'
import type { ProviderData, Reply, SdkModel, StreamPart } from './specification.js'

type Source = ReadableStreamDefaultReader<StreamPart>

/** What became of one call to the model, once its stream has ended. */
interface Attempt {
  reply: Reply
  /** The parts that are still held back. There are none unless the text is to be an answer. */
  held: StreamPart[] | undefined
  failed: boolean
}

/** Passes a stream on with its tool calls mended, and its structured text held until it is valid. */
export function mendStream(
  first: ReadableStream<StreamPart>,
  call: MendedCall,
  model: SdkModel,
): ReadableStream<StreamPart> {
  let source = first.getReader()
  let cancelled = false

  async function* attempts(): AsyncGenerator<StreamPart, void> {
    for (let isRepair = false; ; isRepair = true) {
      const { reply, held, failed } = yield* relay(source, call, isRepair)
      call.count(reply)
      if (cancelled) return
      if (!held) return yield finishPart(reply, call)

      const action = failed || endedEarly(reply) ? undefined : await call.actionAfter(reply)
      const reasoningEnds = held.filter((part) => part.type === 'reasoning-end')
      if (action?.next === 'accept') {
        yield* reasoningEnds
        const { providerMetadata } = reply.content.findLast(isAnswerText) ?? {}
        yield* textParts('trueshape-answer', action.text, providerMetadata)
        return yield finishPart(reply, call)
      }
      // Providers refuse signed reasoning that comes back without the reply it led to.
      yield* reasoningEnds.map((part) => ({ ...part, providerMetadata: {} }))

      let error: unknown =
        action?.next === 'fail' ? action.error : earlyEndError(model.provider, reply)
      if (action?.next === 'ask-again') {
        try {
          source = (await model.doStream(action.params)).stream.getReader()
          if (cancelled) return await source.cancel()
          continue
        } catch (cause) {
          error = cause
        }
      }
      if (!failed) yield { type: 'error', error }
      return yield finishPart({ ...reply, finishReason: { unified: 'error' } }, call)
    }
  }

  const parts = attempts()
  return new ReadableStream({
    async pull(controller) {
      const next = await parts.next()
      if (cancelled) return
      if (next.done) controller.close()
      else controller.enqueue(next.value)
    },
    cancel(reason) {
      cancelled = true
      return source.cancel(reason)
    },
  })
}

/** Passes on all that need not wait for the decision on the text. */
async function* relay(
  source: Source,
  call: MendedCall,
  isRepair: boolean,
): AsyncGenerator<StreamPart, Attempt> {
  const builder = new ReplyBuilder()
  let held: StreamPart[] | undefined = call.structured ? [] : undefined
  let failed = false
  let checkedLength = 0
  for (let next = await source.read(); !next.done; next = await source.read()) {
    const part = next.value
    builder.add(part)
    if (part.type === 'finish' || (part.type === 'stream-start' && isRepair)) continue
    failed ||= part.type === 'error'

    if (
      held &&
      (isLocalCall(part) || (part.type === 'tool-input-start' && !part.providerExecuted))
    ) {
      // Text beside a tool call is no answer.
      yield* held
      held = undefined
      yield* disclaim(builder.reply, call)
      checkedLength = answerText(builder.reply).length
    } else if (held && part.type === 'reasoning-start') {
      // A provider may use an id again, so the block that had it must be closed first.
      yield* held.filter(({ type }) => type === 'reasoning-end')
      held = held.filter(({ type }) => type !== 'reasoning-end')
    }
    if (held && (part.type.startsWith('text-') || part.type === 'reasoning-end')) held.push(part)
    else yield isLocalCall(part) ? await call.mendTool(part) : part
  }
  if (!held && answerText(builder.reply).length > checkedLength)
    yield* disclaim(builder.reply, call)
  return { reply: builder.reply, held, failed }
}

async function* disclaim(reply: Reply, call: MendedCall): AsyncGenerator<StreamPart, void> {
  const text = await call.disclaimer(reply)
  if (text) yield* textParts('trueshape-disclaimer', text)
}

function textParts(id: string, text: string, providerMetadata?: ProviderData): StreamPart[] {
  return [
    { type: 'text-start', id, providerMetadata },
    { type: 'text-delta', id, delta: text },
    { type: 'text-end', id, providerMetadata },
  ]
}

function finishPart(reply: Reply, call: MendedCall): StreamPart {
  const { finishReason } = reply
  return {
    type: 'finish',
    // Specification v3 has no word for an interrupted reply.
    finishReason:
      finishReason.unified === 'interrupted' && !finishReason.raw
        ? { unified: 'other' }
        : finishReason,
    ...call.totals(reply),
  }
}
