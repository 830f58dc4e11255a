import { QUESTION } from './calls.mjs'

const call = (toolCallId, input) => ({ type: 'tool-call', toolCallId, toolName: 'lookup', input })
const result = (toolCallId, output, isError) => ({
  type: 'tool-result',
  toolCallId,
  toolName: 'lookup',
  output,
  isError,
})
const file = (mediaType, data, filename) => ({ type: 'file', mediaType, data, filename })

/** An image and a PDF as bytes, and an image by URL. */
export const WITH_FILES = {
  role: 'user',
  content: [
    { type: 'text', text: 'Compare.' },
    file('image/png', new Uint8Array([1, 2, 3])),
    file('application/pdf', new Uint8Array([4, 5, 6]).buffer, 'bill.pdf'),
    file('image/jpeg', new URL('https://example.com/a.jpg')),
  ],
}

/** Two calls, of which the second failed. */
export const WITH_TOOLS = [
  QUESTION,
  {
    role: 'assistant',
    content: [{ type: 'text', text: 'Looking.' }, call('a', { id: 1 }), call('b', { id: 2 })],
  },
  { role: 'tool', content: [result('a', { plan: 'pro' }), result('b', 'No such account', true)] },
]

export const CHART = file('image/png', new Uint8Array([1, 2, 3]))

/** One call, whose tool gave `output`. */
export const returning = (output) => [
  QUESTION,
  { role: 'assistant', content: [call('a', { id: 1 })] },
  { role: 'tool', content: [result('a', output)] },
]

const LONG_ID = `functions.lookup:${'0'.repeat(70)}`

/** What other providers and hand-built histories leave behind. */
export const UNTIDY = [
  { role: 'system', content: 'Be kind.' },
  QUESTION,
  { role: 'assistant', content: [{ type: 'reasoning', provider: 'elsewhere', data: 'opaque' }] },
  { role: 'user', content: [{ type: 'text', text: '' }, ...WITH_FILES.content.slice(0, 1)] },
  { role: 'assistant', content: [{ type: 'text', text: '\n\n' }, call(LONG_ID, '{"id":')] },
  { role: 'tool', content: [result(LONG_ID, '', true)] },
  { role: 'assistant', content: [call('same', { id: 1 })] },
  { role: 'tool', content: [result('same', undefined)] },
  { role: 'assistant', content: [call('same', { id: 2 }), call('last', [3])] },
  { role: 'tool', content: [result('same', 2)] },
  { role: 'tool', content: [result('last', 3)] },
  { role: 'user', content: 'And now?' },
  { role: 'assistant', content: ' ' },
  { role: 'user', content: 'Well?' },
]
