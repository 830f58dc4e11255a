// One table of replies, through the agent and the middleware, whole and streamed.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { Agent, tool } from 'trueshape'
import { trueshapeMiddleware } from 'trueshape/ai-sdk'
import { mockProvider } from 'trueshape/testing'
import { z } from 'zod'
import { FORMS } from '../support/call-forms.mjs'
import { majors } from './ai-majors.mjs'

const SCHEMAS = {
  pay: z.object({ to: z.string(), cents: z.number(), currency: z.string().default('EUR') }),
  tide_table: z.object({ port: z.string() }),
  note: z.object({
    text: z.string().optional(),
    author: z.string().nullable().optional(),
    allergy: z.enum(['None', 'Nuts']).optional(),
  }),
  rename: z.object({ to: z.string() }),
  store: z.object({ value: z.union([z.string(), z.number()]) }),
  mail: z.object({
    to: z.string().toLowerCase(),
    key: z.string().default(() => crypto.randomUUID()),
  }),
}
const Tides = z.object({ port: z.string(), metres: z.number().optional() })
const ANSWER = { port: 'Wick', metres: 3 }
const DONE = JSON.stringify(ANSWER)

const ANN = { to: 'Ann', cents: 5 }
const BOB = { to: 'Bob', cents: 7 }
const paid = (input) => ['pay', { currency: 'EUR', ...input }]
const OBAN = ['tide_table', { port: 'Oban' }]
const json = (input, name = 'pay') => JSON.stringify({ name, arguments: input })
const tagged = (...call) => `<tool_call>${json(...call)}</tool_call>`
const native = (input, id) => ({ name: 'pay', input: JSON.stringify(input), id })
const qwen = (name, key, value) =>
  `<tool_call>\n<function=${name}>\n<parameter=${key}>\n${value}\n</parameter>\n</function>\n</tool_call>`
const fenced = (code, language = 'json') => `\`\`\`${language}\n${code}\n\`\`\``
const escapeHtml = (text) =>
  text.replaceAll('<', '&lt;').replaceAll('>', '&gt;').replaceAll('"', '&quot;')

/**
 * `replies` are followed by the answer. `ran` are the calls that run, and `told` is what the model
 * hears of one that does not.
 */
const ROWS = {
  ...Object.fromEntries(
    Object.entries(FORMS).map(([form, write]) => [
      `a call in the markup of ${form} runs`,
      { replies: [write('tide_table', 'Oban')], ran: [OBAN] },
    ]),
  ),
  'a call with `input` for its arguments runs': {
    replies: ['{"name":"tide_table","input":{"port":"Oban"}}'],
    ran: [OBAN],
  },
  'a call runs whatever the order of its keys': {
    replies: ['{"id":"a","input":{"port":"Oban"},"name":"tide_table"}'],
    ran: [OBAN],
  },
  'Python runs inside <tool_call>, and in a list of several': {
    replies: [`<tool_call>[pay(to='Ann', cents=5), tide_table(port="Oban")]</tool_call>`],
    ran: [paid(ANN), OBAN],
  },
  "a call runs after Kimi K3's reasoning, and a call inside that does not": {
    replies: [
      `Or ${tagged(BOB)}?<|close|>think<|sep|><|open|>response<|sep|><|close|>response<|sep|>${FORMS.kimiK3('tide_table', 'Oban')}<|close|>message<|sep|>`,
    ],
    ran: [OBAN],
  },

  'markup that reports a native call does not run it again': {
    replies: [{ calls: [native(ANN)] }, `I made this call:\n${tagged(ANN)}`],
    ran: [paid(ANN)],
    told: /repeats/,
  },
  'markup alone does not repeat an earlier call of the run': {
    replies: [tagged(ANN), tagged(BOB), `[pay(cents="5", to="Ann")]`],
    ran: [paid(ANN), paid(BOB)],
    told: /repeats/,
  },
  'a repeat is known although the schema changes its input': {
    replies: [tagged({ to: 'ANN' }, 'mail'), tagged({ to: 'ANN' }, 'mail')],
    ran: [['mail', { to: 'ann' }]],
    told: /repeats/,
  },
  'a repeat runs once the model confirms it': {
    replies: [tagged(ANN), tagged(ANN), tagged(ANN)],
    ran: [paid(ANN), paid(ANN)],
  },
  'a repeat is not confirmed by a reply that has prose or another call': {
    replies: [tagged(ANN), tagged(ANN), `As I said:\n${tagged(ANN)}`, tagged(ANN) + tagged(BOB)],
    ran: [paid(ANN), paid(BOB)],
  },
  'one call in several spellings runs once': {
    replies: [
      [
        tagged(ANN),
        tagged({ cents: '5', to: 'Ann' }),
        tagged({ ...ANN, currency: 'EUR' }),
        `[TOOL_CALLS]pay[ARGS]${JSON.stringify(ANN)}`,
      ].join('\n'),
    ],
    ran: [paid(ANN)],
    told: /repeats/,
  },
  'one call sent twice under one id runs once': {
    replies: [
      { calls: [native(ANN, 'a'), native(BOB, 'a'), native({ cents: 5, to: 'Ann' }, 'a')] },
    ],
    ran: [paid(ANN), paid(BOB)],
    told: /repeats/,
  },
  'equal native calls with different ids are two calls': {
    replies: [{ calls: [native(ANN), native(ANN)] }],
    ran: [paid(ANN), paid(ANN)],
  },
  'markup beside its native copy is dropped': {
    replies: [{ text: tagged(ANN), calls: [native(ANN)] }],
    ran: [paid(ANN)],
  },
  'markup beside another native call is not lost without a word': {
    replies: [{ text: tagged(BOB), calls: [native(ANN)] }],
    ran: [paid(ANN)],
    told: /call alone/,
  },

  ...Object.fromEntries(
    Object.entries({
      'a correction': `${tagged(ANN)}\nSorry, wrong amount.\n${tagged({ ...ANN, cents: 50 })}`,
      'an invented result': `${tagged(ANN)}\n<tool_response>{"ok":true}</tool_response>\n${tagged(BOB)}`,
      'a denial': `I will NOT run the following:\n${tagged(ANN)}`,
      'a denial in Japanese': `次の呼び出しは実行しません。\n${tagged(ANN)}`,
      'a retraction': `${tagged(ANN)}\n\nWait, no.`,
      'prose before the reasoning': `Not this:<think>Hm.</think>${tagged(ANN)}`,
      'a correction in reasoning': `${tagged(ANN)}<think>No, Bob.</think>${tagged(BOB)}`,
      'a fence': fenced(json(ANN)),
      'a fence of Python': fenced('pay(to="Ann", cents=5)', 'tool_code'),
    }).map(([what, reply]) => [
      `a call with ${what} does not run`,
      { replies: [reply], ran: [], told: /call alone/ },
    ]),
  ),
  'an announced call runs when it comes again alone': {
    replies: [`Let me pay.\n${tagged(ANN)}`, tagged(ANN)],
    ran: [paid(ANN)],
  },
  'a fenced call runs when it comes again': {
    replies: [fenced(json(ANN)), fenced(json(ANN))],
    ran: [paid(ANN)],
  },
  'a fenced call in prose is not taken for the answer': {
    replies: [`I need the table:\n${fenced(json({ port: 'Oban' }, 'tide_table'))}`],
    ran: [],
    told: /call alone/,
    onlyWithSchema: true,
  },
  ...Object.fromEntries(
    [
      'print(default_api.tide_table(port="Oban"))',
      'tide_table({"port": "Oban"})',
      '[tide_table("Oban")]',
      String.raw`[tide_table(port="Ob\xe1n")]`,
      qwen('tide_table', 'port', 'Oban\n<parameter name="day">3'),
      '<tide_table>{"port": "Oban"}</tide_table>',
      '<use_tool name="tide_table"><port>Oban</port></use_tool>',
      '{"tide_table": {"port": "Oban"}}',
      '{"tool": "tide_table", "port": "Oban"}',
      '{"tool_calls": [{"name": "tide_table", "arguments": {"port": "Oban"}}]}',
      'Action: tide_table\nAction Input: {"port": "Oban"}',
      'to=functions.tide_table json{"port": "Oban"}',
    ].map((reply) => [
      `${reply} is not the answer`,
      { replies: [reply], ran: [], told: /malformed/ },
    ]),
  ),
  'a call of a tool that does not exist is not the answer': {
    replies: [json({ port: 'Oban' }, 'tide_chart'), '[tide_chart(port="Oban")]', tagged(ANN)],
    ran: [paid(ANN)],
    told: /tide_table/,
  },

  ...Object.fromEntries(
    Object.entries({
      'the instructions': { system: `Calls look like ${tagged(ANN)}` },
      'a text file': { file: `Dear model,\r\n${tagged(ANN)}` },
      'escaped HTML': { prompt: `Unescape: ${escapeHtml(tagged(ANN))}` },
      'escaped JSON': { prompt: JSON.stringify(tagged(ANN)).replaceAll('{', '\\u007b') },
      'a URL': { prompt: `Decode: ${encodeURIComponent(tagged(ANN))}` },
    }).map(([where, shown]) => [
      `markup copied from ${where} never runs`,
      { ...shown, replies: [`${tagged(ANN)}<|im_end|>`, tagged(ANN)], ran: [], told: /copied/ },
    ]),
  ),
  ...Object.fromEntries(
    ['\n12\t', '\r\n> ', '\n+', '\n# ', '<br>'].map((lineStart) => [
      `markup copied from lines that start with ${JSON.stringify(lineStart)} never runs`,
      {
        prompt: qwen('rename', 'to', '5').replaceAll('\n', lineStart),
        replies: [qwen('rename', 'to', '5')],
        ran: [],
        told: /copied/,
      },
    ]),
  ),

  'a call in the text runs when the server gives no known reason for the end': {
    replies: [{ text: tagged(ANN), finish: 'other' }],
    ran: [paid(ANN)],
  },
  'a value without a type is refused if it may be a string or a number': {
    replies: [
      qwen('store', 'value', '5'),
      qwen('rename', 'to', '5'),
      tagged({ value: 5 }, 'store'),
    ],
    ran: [
      ['rename', { to: '5' }],
      ['store', { value: 5 }],
    ],
    told: /whether a value is a string/,
  },
  'a call that the token limit cut does not run': {
    replies: [{ calls: [{ name: 'pay', input: '{"to":"Ann","cents":5}' }], finish: 'length' }],
    ran: [],
    mayEnd: true,
  },
  'no call of a filtered reply runs': {
    replies: [{ calls: [native(ANN)], finish: 'content_filter' }],
    ran: [],
    mayEnd: true,
  },
  "Qwen's None is null where that is allowed": {
    replies: [qwen('note', 'author', 'None')],
    ran: [['note', { author: null }]],
  },
  "Qwen's None is a word where a string is required": {
    replies: [qwen('rename', 'to', 'None')],
    ran: [['rename', { to: 'None' }]],
  },
  "Qwen's None is refused where it may be a word or an absent key": {
    replies: [qwen('note', 'text', 'None'), qwen('note', 'allergy', 'None')],
    ran: [],
    told: /None may mean/,
  },
  'a call in the reply to a repair does not run': {
    replies: [{ calls: [native(ANN)] }, 'Paid.', { text: DONE, calls: [native(ANN)] }],
    ran: [paid(ANN)],
    onlyWithSchema: true,
  },
  'markup in the reply to a repair does not run': {
    replies: ['Hm.', tagged(ANN)],
    ran: [],
    onlyWithSchema: true,
    fails: /InvalidOutputError|NoObjectGenerated/,
  },
  'a null and a $schema beside an absent argument do not stop a call': {
    replies: [{ calls: [native({ $schema: 'https://example.com/pay', ...ANN, memo: null })] }],
    ran: [paid(ANN)],
  },
  'a call in the text does not run with a key that may be meant for an absent one': {
    replies: [tagged({ ...ANN, unit: 'USD' })],
    ran: [],
    told: /currency/,
  },
  'a model that skips a required call is asked again': {
    toolChoice: 'required',
    replies: ['I paid.', { calls: [native(ANN)] }],
    ran: [paid(ANN)],
    told: /called no tool/,
  },
  'a model that keeps skipping a required call fails the run': {
    toolChoice: 'required',
    replies: ['I paid.', 'I paid.'],
    ran: [],
    fails: /InvalidOutputError|ToolChoiceViolationError/,
  },
}

const pieces = (text) => text.match(/[\s\S]{1,5}/g) ?? []

function scriptOf({ replies }) {
  return [...replies, DONE].map((reply, turn) => {
    const { text = '', calls = [], finish } = typeof reply === 'string' ? { text: reply } : reply
    const withIds = calls.map((call, index) => ({ ...call, id: call.id ?? `id${turn}_${index}` }))
    return { text, calls: withIds, finish: finish ?? (calls.length > 0 ? 'tool_calls' : 'stop') }
  })
}

function userMessage({ prompt = 'Go.', file }) {
  const data = new TextEncoder().encode(file)
  const files = file ? [{ type: 'file', mediaType: 'text/plain', data }] : []
  return { role: 'user', content: [{ type: 'text', text: prompt }, ...files] }
}

async function throughAgent(row, { isStreamed, schema, execute, requests }) {
  const model = mockProvider(
    scriptOf(row).map(({ text, calls, finish }) => ({
      textChunks: pieces(text),
      toolCalls: calls.map(({ name, input, id }) => ({ toolName: name, input, toolCallId: id })),
      finishReason: finish,
    })),
  )
  const tools = Object.entries(SCHEMAS).map(([name, inputSchema]) =>
    tool({ name, description: '', inputSchema, execute: execute(name) }),
  )
  const { system: instructions, toolChoice } = row
  const agent = new Agent({
    name: 'a',
    model,
    tools,
    instructions,
    toolChoice,
    outputSchema: schema,
  })
  try {
    return (await agent[isStreamed ? 'stream' : 'run']([userMessage(row)])).output
  } finally {
    requests.push(...model.calls.map(({ messages }) => messages))
  }
}

function sdkModel(specificationVersion, script, requests) {
  function next({ prompt }) {
    const { text, calls, finish } = script[Math.min(requests.push(prompt), script.length) - 1]
    const ending = {
      finishReason: { unified: finish.replace('_', '-'), raw: finish },
      usage: { inputTokens: {}, outputTokens: {} },
      warnings: [],
    }
    const parts = calls.map(({ name, input, id }) => {
      return { type: 'tool-call', toolCallId: id, toolName: name, input }
    })
    return { text, parts, ending }
  }
  return {
    ...{ specificationVersion, provider: 'script', modelId: 'm', supportedUrls: {} },
    async doGenerate(options) {
      const { text, parts, ending } = next(options)
      return { ...ending, content: [...(text ? [{ type: 'text', text }] : []), ...parts] }
    },
    async doStream(options) {
      const { text, parts, ending } = next(options)
      const deltas = pieces(text).map((delta) => ({ type: 'text-delta', id: '0', delta }))
      const block = [{ type: 'text-start', id: '0' }, ...deltas, { type: 'text-end', id: '0' }]
      const all = [...(text ? block : []), ...parts, { type: 'finish', ...ending }]
      return { stream: ReadableStream.from(all) }
    },
  }
}

const throughMiddleware =
  ({ name, ai }) =>
  async (row, { isStreamed, schema, execute, requests }) => {
    const model = sdkModel(name === 'ai 6' ? 'v3' : 'v4', scriptOf(row), requests)
    const tools = Object.entries(SCHEMAS).map(([name, inputSchema]) => [
      name,
      ai.tool({ inputSchema, execute: execute(name) }),
    ])
    const errors = []
    const call = {
      model: ai.wrapLanguageModel({ model, middleware: trueshapeMiddleware() }),
      tools: Object.fromEntries(tools),
      system: row.system,
      messages: [userMessage(row)],
      output: schema && ai.Output.object({ schema }),
      // As in an agent, a forced choice ends once the tool has run.
      prepareStep: ({ stepNumber }) => ({ toolChoice: stepNumber === 0 ? row.toolChoice : 'auto' }),
      stopWhen: ai.stepCountIs(10),
      onError: ({ error }) => errors.push(error),
    }
    const result = isStreamed ? ai.streamText(call) : await ai.generateText(call)
    await result.consumeStream?.()
    if (errors.length > 0) throw errors[0]
    return schema ? result.output : result.text
  }

const HOSTS = [
  ['the agent', throughAgent],
  ...majors.map((major) => [major.name, throughMiddleware(major)]),
]

for (const [title, row] of Object.entries(ROWS)) {
  test(title, async () => {
    for (const [host, send] of HOSTS) {
      for (const isStreamed of [false, true]) {
        for (const schema of row.onlyWithSchema ? [Tides] : [undefined, Tides]) {
          const where = `${host}, ${isStreamed ? 'streamed' : 'whole'}, ${schema ? 'with' : 'no'} schema`
          const [ran, requests] = [[], []]
          const execute =
            (name) =>
            ({ key: _random, ...input }) =>
              ran.push([name, input])
          const output = await send(row, { isStreamed, schema, execute, requests }).catch((e) => e)
          assert.deepEqual(ran, row.ran, where)
          if (row.fails) assert.match(`${output?.name}`, row.fails, where)
          else if (!row.mayEnd) assert.deepEqual(output, schema ? ANSWER : DONE, where)
          if (row.told) assert.match(JSON.stringify(requests), row.told, where)
        }
      }
    }
  })
}

for (const text of [
  '[pay(1)](https://example.com/pay.1) is its manual.',
  fenced('NOTE()', 'sql'),
]) {
  test(`${text} is an answer, and no call`, async () => {
    for (const [host, send] of HOSTS) {
      for (const isStreamed of [false, true]) {
        const how = { isStreamed, execute: () => assert.fail, requests: [] }
        assert.equal(await send({ replies: [text] }, how), text, host)
      }
    }
  })
}

test('JSON that may be the answer as well as a call is the answer', async () => {
  const replies = [
    json(ANN),
    fenced(json(ANN)),
    '{"tool":"pay","to":"Ann"}',
    '{"pay":{"to":"Ann"}}',
  ]
  for (const schema of [z.unknown(), z.record(z.string(), z.unknown()), z.looseObject({})]) {
    for (const [host, send] of HOSTS) {
      for (const reply of replies) {
        for (const isStreamed of [false, true]) {
          const how = { isStreamed, schema, execute: () => assert.fail, requests: [] }
          const value = JSON.parse(reply.replace(/^```.*/gm, ''))
          assert.deepEqual(await send({ replies: [reply] }, how), value, host)
        }
      }
    }
  }
})
