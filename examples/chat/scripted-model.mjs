// Stands in for a model, so that the example runs with nothing else installed. It goes by keywords.
import { randomUUID } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'

const HELP =
  'I am a script, and know only a little. Ask me where order 1042 or 1057 is, or for a refund of the cracked mug in order 1042.'

const CENTS = { mug: 1800, teapot: 4800 }

const dollars = (cents) => `$${(cents / 100).toFixed(2)}`

/** What to say next, and the call to make, if any. */
function nextTurn(messages) {
  const { content } = messages.findLast(({ role }) => role === 'user')
  const question = typeof content === 'string' ? content : ''
  const wantsRefund = /refund|crack|broke|damage/i.test(question)
  const usualOrder = /bowl/i.test(question) ? '1057' : '1042'
  const order = question.match(/\b\d{4}\b/)?.[0] ?? (wantsRefund ? usualOrder : undefined)
  const item = /teapot/i.test(question) ? 'teapot' : 'mug'
  const last = messages.at(-1)
  if (last.role === 'user') {
    return order ? [`Let me look up order ${order}.`, 'look_up_order', { order }] : [HELP]
  }

  const { toolName, output, isError } = last.content.at(-1)
  if (toolName === 'refund') {
    if (isError) return ['No refund was made. Is there anything else that I can do?']
    const paid = dollars(output.paidCents)
    return [`Done: ${paid} is on its way back to your card. It takes three to five days to show.`]
  }
  if (isError) return [`I cannot find order ${order}. Your orders are 1042 and 1057.`]
  if (toolName === 'transfer_to_billing') {
    const input = { order, cents: CENTS[item], reason: `One ${item} arrived cracked` }
    return [
      `Billing here. I can refund the ${item}, and you need not send it back.`,
      'refund',
      input,
    ]
  }
  if (!wantsRefund) return [`Order ${order} is ${output.status}. It holds: ${output.items}.`]
  if (order !== '1042') return [`Order ${order} has not arrived yet, so I cannot refund it.`]
  if (output.refundedCents > 0) return [`Order ${order} has had a refund already.`]
  return [`I am sorry about the ${item}. I will pass you to billing.`, 'transfer_to_billing', {}]
}

/** `beforeWord` is awaited before each word is typed out. */
export function scriptedModel(beforeWord = () => sleep(45)) {
  return {
    name: 'script',
    modelId: 'a script',
    async generate({ messages, onDelta, signal }) {
      const [text, toolName, input] = nextTurn(messages)
      for (const word of text.split(/(?<= )/)) {
        await beforeWord(word)
        signal.throwIfAborted()
        onDelta({ type: 'text', text: word })
      }
      if (!toolName) return { text, finishReason: 'stop' }
      const call = { toolCallId: randomUUID(), toolName, arguments: JSON.stringify(input) }
      return { text, toolCalls: [call], finishReason: 'tool_calls' }
    },
  }
}
