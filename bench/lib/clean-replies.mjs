import { parseStructuredOutput } from 'trueshape'
import { checkSame, compare } from './measure.mjs'
import { Orders, orders, received } from './records.mjs'

/** Times us and `JSON.parse` on a clean reply. A fence is ours to find: `JSON.parse` gets bare JSON. */
export function timeCleanReply({ bytes, style, fenced }) {
  const { value, text } = orders(bytes, style)
  const reply = fenced ? received(`\`\`\`json\n${text}\n\`\`\``) : text
  const contenders = {
    ours: () => parseStructuredOutput(reply, Orders),
    theirs: () => Orders.safeParse(JSON.parse(text)),
  }
  for (const [name, work] of Object.entries(contenders)) checkSame(name, work().data, value)
  return compare(contenders)
}
