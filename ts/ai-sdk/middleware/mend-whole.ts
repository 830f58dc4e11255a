import { earlyEndError } from '../errors.js'
import { answerText, endedEarly, isAnswerText, isLocalCall, isPaused } from '../reply.js'
import type { CallOptions, Content, SdkModel, SdkReply } from '../specification.js'
import type { Acceptance, MendedCall } from './mended-call.js'

/** Gives the reply with its tool calls and its answer mended, after any repairs that takes. */
export async function mendWhole(
  first: SdkReply,
  call: MendedCall,
  model: SdkModel,
): Promise<SdkReply> {
  // What the provider did for a refused reply, such as a web search, still backs the repaired one.
  const kept: Content[] = []
  const finish = (reply: SdkReply, content: Content[]): SdkReply => ({
    ...reply,
    ...call.totals(reply),
    content: [...kept.filter((part) => !reply.content.includes(part)), ...content],
  })
  const handOver = ({ reply, text }: Acceptance) =>
    finish({ ...reply, structuredOutputText: text }, withAnswer(reply, text))

  const ask = (params: CallOptions) => {
    params.abortSignal?.throwIfAborted()
    return model.doGenerate(params)
  }

  for (let reply = first; ; ) {
    call.count(reply)
    reply = await call.mendCalls(reply)
    const missingCall = call.turn?.missingCall
    if (missingCall) {
      const action = call.actionForMissingCall(reply, missingCall)
      // The AI SDK has an error of its own for that.
      if (action.next !== 'ask-again') return finish(reply, reply.content)
      reply = await ask(action.params)
      continue
    }
    if (!call.structured || reply.content.some(isLocalCall)) {
      const { content } = reply
      const text = await call.disclaimer(reply)
      if (!text) return finish(reply, content)
      // The words join the last text, since providers want tool calls at the end of a turn.
      const last = content.findLast(isAnswerText)
      return finish(
        { ...reply, structuredOutputText: undefined },
        content.map((part) => (part === last ? { ...last, text: last.text + text } : part)),
      )
    }
    if (endedEarly(reply)) throw earlyEndError(model.provider, reply)

    const action = await call.actionAfter(reply)
    if (action.next === 'fail') throw action.error
    if (action.next === 'accept') return handOver(action)
    const dropped = isPaused(reply) ? ['text'] : ['text', 'reasoning']
    kept.push(...reply.content.filter(({ type }) => !dropped.includes(type)))
    reply = await ask(action.params)
  }
}

/** The AI SDK may join all text parts before parsing them, so the answer becomes the only one. */
function withAnswer(reply: SdkReply, text: string): Content[] {
  const answer = reply.content.findLast(isAnswerText)
  const others = reply.content.filter((part) => part.type !== 'text')
  // Citations hold offsets, which are right only for text that is unchanged.
  const whole = answer?.text === text && answerText(reply) === text
  return [
    ...others,
    whole ? answer : { type: 'text', text, providerMetadata: answer?.providerMetadata },
  ]
}
