import { isContainer } from '../../output/values.js'
import { tryParse } from '../../providers/common/json.js'
import { noticeText } from '../../wasm/prompts.js'
import { earlyEndError } from '../errors.js'
import {
  answerText,
  endedEarly,
  isAnswerText,
  isJson,
  isLocalCall,
  isPaused,
  ReplyBuilder,
} from '../reply.js'
import type { SdkModel, SdkReply, StreamPart } from '../specification.js'
import { AnswerBlock } from './answer-block.js'
import type { Acceptance, Action, MendedCall } from './mended-call.js'

type PartReader = ReadableStreamDefaultReader<StreamPart>

/** What became of one call to the model, once its stream has ended. */
interface Attempt {
  reply: SdkReply
  /** The parts that are still held back. There are none unless the text is to be an answer. */
  held: StreamPart[] | undefined
  /** The error that the provider reported, which has been passed on. */
  reported?: { error: unknown }
  /** Set when the reply was not read to its end. */
  action?: Action
}

/** Passes a stream on with its tool calls mended, and its answer unfinished until it is valid. */
export function mendStream(
  first: ReadableStream<StreamPart>,
  call: MendedCall,
  model: SdkModel,
): ReadableStream<StreamPart> {
  const block = new AnswerBlock(call.reading)
  let source = first.getReader()
  let cancelled = false

  /** The parts that end the stream with this answer, unless it differs from what has gone out. */
  function endWith({ text, reply }: Acceptance): StreamPart[] | undefined {
    const answer = block.complete(text, answerMetadata(reply))
    return answer && [...answer, finishPart(reply, call)]
  }

  async function* attempts(): AsyncGenerator<StreamPart, void> {
    for (let isFirst = true; ; isFirst = false) {
      const attempt = yield* relay(source, call, block, isFirst)
      const { reply, held, reported } = attempt
      block.endReply()
      call.count(reply)
      if (cancelled) return
      const missingCall = block.isRunaway ? undefined : call.turn?.missingCall
      if (!held && !missingCall) return yield finishPart(reply, call)

      let action = missingCall ? call.actionForMissingCall(reply, missingCall) : attempt.action
      // From version 7 on, the AI SDK has an error of its own for a stream that lacks its call.
      const sdkFails = missingCall && action?.next === 'fail' && model.specificationVersion === 'v4'
      if (sdkFails) return yield finishPart(reply, call)
      if (!reported && !action) action = await actionAfterStream(reply, call, block)
      const reasoningEnds = held?.filter((part) => part.type === 'reasoning-end') ?? []
      if (action?.next === 'accept') {
        const ending = endWith(action)
        if (ending) return yield* [...reasoningEnds, ...ending]
        action = call.contradicted(reply)
      }
      // Providers refuse signed reasoning that comes back without the reply it led to.
      yield* isPaused(reply)
        ? reasoningEnds
        : reasoningEnds.map((part) => ({ ...part, providerMetadata: {} }))

      let error: unknown =
        action?.next === 'fail' ? action.error : earlyEndError(model.provider, reply)
      if (action?.next === 'ask-again') {
        action.params.abortSignal?.throwIfAborted()
        try {
          source = (await model.doStream(action.params)).stream.getReader()
          if (cancelled) return await source.cancel()
          continue
        } catch (cause) {
          error = cause
        }
      }

      // The AI SDK makes an error of its own from the text, whose handlers want the model's words.
      const words = action?.next === 'fail' ? block.sayInstead(answerText(reply)) : undefined
      yield* words ?? block.abandon()
      if (!reported) yield { type: 'error', error }
      // The AI SDK's text, partial and element streams skip an error part and end as if all were
      // well, so their readers would keep what they have been shown, or take a list to be empty.
      if (block.showsAnything || call.asksForElements) throw reported ? reported.error : error
      return yield finishPart(
        words ? reply : { ...reply, finishReason: { unified: 'error' } },
        call,
      )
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
      block.endReply()
      return source.cancel(reason)
    },
  })
}

/** What follows a reply that was read to its end. Nothing does if that end came too early. */
async function actionAfterStream(reply: SdkReply, call: MendedCall, block: AnswerBlock) {
  if (!endedEarly(reply)) return call.actionAfter(reply, block)
  // Some servers never say why a reply ended. A last bracket shows that nothing is missing.
  const isWhole = isContainer(tryParse(answerText(reply)))
  const gaveNoReason = reply.finishReason.unified === 'interrupted'
  return isWhole && gaveNoReason ? call.actionAfter(reply, block) : undefined
}

/** Passes on all that need not wait for the decision on the text. */
async function* relay(
  source: PartReader,
  call: MendedCall,
  block: AnswerBlock,
  isFirst: boolean,
): AsyncGenerator<StreamPart, Attempt> {
  const builder = new ReplyBuilder()
  const { reply } = builder
  let held: StreamPart[] | undefined = call.structured ? [] : undefined
  let reported: Attempt['reported']
  let checkedLength = 0
  block.isRunaway = false
  for await (const part of call.screenCalls(partsOf(source))) {
    const prose = builder.add(part)
    if (part.type === 'finish' || (part.type === 'stream-start' && !isFirst)) continue
    if (part.type === 'error') reported ??= part

    if (held && beginsLocalCall(part)) {
      // `elementStream` counts on from one step to the next, so it would join two lists.
      if (block.hasValues && call.asksForElements) {
        await source.cancel()
        return { reply, held, action: call.contradicted(reply) }
      }
      // Text beside a tool call is no answer.
      yield* block.hasBegun ? held.filter((earlier) => !isText(earlier)) : held
      held = undefined
      if (!block.hasBegun) yield* disclaim(reply, call)
      checkedLength = answerText(reply).length
    } else if (held && part.type === 'reasoning-start') {
      // A provider may use an id again, so the block that had it must be closed first.
      yield* held.filter(({ type }) => type === 'reasoning-end')
      held = held.filter(({ type }) => type !== 'reasoning-end')
    }

    if (held && (isText(part) || part.type === 'reasoning-end')) {
      held.push(part)
      if (part.type === 'text-delta' && prose && isAnswerText(prose)) {
        yield* block.push(part.delta ?? '', prose.providerMetadata)
      }
      if (block.isRunaway) {
        await source.cancel()
        return { reply: { ...reply, finishReason: { unified: 'length' } }, held }
      }
    } else if (!isText(part) || !block.hasBegun) {
      yield part
    }
  }
  if (!held && block.hasBegun) yield* endBesideCall(reply, call, block)
  else if (!held && answerText(reply).length > checkedLength) yield* disclaim(reply, call)
  return { reply, held, reported }
}

async function* partsOf(source: PartReader): AsyncGenerator<StreamPart, void> {
  for (let next = await source.read(); !next.done; next = await source.read()) yield next.value
}

function isText({ type }: StreamPart): boolean {
  return type.startsWith('text-')
}

function beginsLocalCall(part: StreamPart): boolean {
  return isLocalCall(part) || (part.type === 'tool-input-start' && !part.providerExecuted)
}

function answerMetadata({ content }: SdkReply) {
  return content.findLast(isAnswerText)?.providerMetadata
}

async function* disclaim(reply: SdkReply, call: MendedCall): AsyncGenerator<StreamPart, void> {
  const text = await call.disclaimer(reply)
  if (text) yield* disclaimerParts(text)
}

/** Live text that a tool call followed is completed only if it was valid as the model wrote it. */
async function* endBesideCall(
  reply: SdkReply,
  call: MendedCall,
  block: AnswerBlock,
): AsyncGenerator<StreamPart, void> {
  const text = answerText(reply)
  const isValid = isJson(text) && !(await call.disclaimer(reply))
  const rest = isValid ? block.complete(text, answerMetadata(reply)) : undefined
  yield* rest ?? [...block.abandon(), ...disclaimerParts(noticeText('not-an-answer'))]
}

function disclaimerParts(text: string): StreamPart[] {
  const id = 'trueshape-disclaimer'
  return [
    { type: 'text-start', id },
    { type: 'text-delta', id, delta: text },
    { type: 'text-end', id },
  ]
}

function finishPart(reply: SdkReply, call: MendedCall): StreamPart {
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
