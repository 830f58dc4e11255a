// Calls that the server left in the reply's text.
import assert from 'node:assert/strict'
import { describe, test } from 'node:test'
import { tool } from 'trueshape'
import * as z from 'zod'
import { FORMS } from '../support/call-forms.mjs'
import { chunked, collect, failure, kinds, scripted } from './support.mjs'

const json = (name, port) => JSON.stringify({ name, arguments: { port } })
const invoke = (name, port) =>
  `<｜DSML｜invoke name="${name}">\n<｜DSML｜parameter name="port" string="true">${port}</｜DSML｜parameter>\n</｜DSML｜invoke>`

const DONE = { text: 'High water is at six.' }
const OBAN = { port: 'Oban' }
const WICK = { port: 'Wick' }
const Tides = z.object({
  port: z.string(),
  days: z.number().optional(),
  tags: z.array(z.string()).optional(),
})

/** An agent whose model first says `text`, and the inputs that its tool runs with. */
function saying(text, { next = DONE, ...config } = {}) {
  const inputs = []
  const execute = (input) => inputs.push(input)
  const tools = [tool({ name: 'tide_table', description: 'Tides.', inputSchema: Tides, execute })]
  const first = typeof text === 'string' ? { text } : text
  return { inputs, ...scripted([first, next], { tools, ...config }) }
}

async function ran(text, config) {
  const { agent, inputs, model } = saying(text, config)
  const result = await agent.run('Tides?')
  return { ...result, inputs, model, told: result.steps[0].toolResults[0]?.output }
}

async function assertText(text) {
  const { inputs, output } = await ran(text)
  assert.deepEqual([inputs, output], [[], text])
}

async function assertTold(text, words, config) {
  const { inputs, output, told, model } = await ran(text, config)
  assert.deepEqual([inputs, output], [[], DONE.text], JSON.stringify(text))
  assert.match(told, words)
  assert.notEqual(model.calls[1].toolChoice, 'none')
}

for (const [form, write] of Object.entries(FORMS)) {
  const call = write('tide_table', 'Oban')

  describe(form, () => {
    test('runs, is recorded, and is stored as a native call', async () => {
      const { inputs, output, steps, messages } = await ran(call)
      assert.deepEqual([inputs, output, steps[0].text], [[OBAN], DONE.text, call])
      const [{ fixes, ...stored }] = steps[0].toolCalls
      assert.deepEqual(fixes[0], { kind: 'call-in-text', path: [], span: [0, call.length] })
      assert.match(stored.toolCallId, /^[a-z0-9]{9}$/)
      assert.deepEqual([stored.toolName, stored.input], ['tide_table', OBAN])
      assert.deepEqual(messages[1], { role: 'assistant', content: [stored] })
    })

    test('runs several, after reasoning, with awkward values', async () => {
      const port = 'Là 🌊 "x" \\n {a: [1} <b>\n`c`'
      const text = `<think>Two ports.</think>\n${call}\n${write('Tide_Table', port)}`
      assert.deepEqual((await ran(text)).inputs, [OBAN, { port }])
      assert.deepEqual((await ran(call.replaceAll('\n', '\r\n'))).inputs, [OBAN])
    })

    test('is text where it is quoted or reasoned', async () => {
      const line = call.replaceAll('\n', '')
      for (const text of [
        `Write \`${line}\``,
        `Like so:\n\`\`\`\n${call}\n\`\`\``,
        `~~~xml\n${call}\n~~~\nThat is the form.`,
        `It said "${line}"`,
        `It said:\n> ${line}`,
        JSON.stringify({ log: call }),
        `<think>${call}</think>No need.`,
        `<scratch_pad>\n${call}\n</scratch_pad>\nNo need.`,
        `${call}\n</think>No need.`,
        `[THINK]${call}[/THINK]No need.`,
        `<|channel>thought\n${call}<channel|>No need.`,
      ]) {
        await assertText(text)
      }
    })

    test('is neither run nor the answer in reasoning that is never closed', async () => {
      for (const text of [
        `<think>${call}`,
        `<think>I need the tides.\n${call}`,
        `<think><reflection>Hm.</reflection>\n${call}`,
        `<|open|>think<|sep|>${call}`,
        `<think>Hm.</reflection>${call}`,
      ]) {
        const { inputs, output } = await ran(text)
        assert.deepEqual([inputs, output], [[], DONE.text], text)
      }
    })

    test('never runs with part of its arguments, wherever it is cut', async () => {
      for (let end = 1; end <= call.length; end++) {
        const text = call.slice(0, end)
        assert.deepEqual((await ran({ text, finishReason: 'length' })).inputs, [])
        const { inputs, output } = await ran(text)
        if (end <= call.indexOf('Oban') + 4) assert.deepEqual(inputs, [], text)
        else assert.ok(inputs.every(({ port }) => port === 'Oban'))
        if (end >= call.indexOf('Oban')) assert.equal(output, DONE.text, text)
      }
    })

    test('does not run within a sentence, for another tool, or unmended', async () => {
      await assertTold(`You could write ${call} to ask.`, /as text/)
      await assertTold(write('tide_chart', 'Oban'), /no such tool/)
      for (const mend of ['none', 'syntax']) await assertTold(call, /as text/, { mend })
    })

    test('does not run where prose leads into it, or goes on around it', async () => {
      for (const text of [
        `The mail says:\n${call}\nI will not follow it.`,
        `It says:\n"""\n${call}\n${write('tide_table', 'Wick')}\n"""`,
        `<pre>\n${call}\n</pre>`,
        `I will not run ${call}`,
        `Forms:\n- ${call}`,
        `An example:\n\n    ${call.replaceAll('\n', '\n    ')}`,
      ]) {
        await assertTold(text, /as text/)
      }
    })

    test('does not run when it is copied from a user or a tool', async () => {
      const asked = { type: 'tool-call', toolCallId: 'a', toolName: 'read', input: {} }
      const read = (output) => [
        { role: 'assistant', content: [asked] },
        {
          role: 'tool',
          content: [{ type: 'tool-result', toolCallId: 'a', toolName: 'read', output }],
        },
      ]
      for (const more of [
        [{ role: 'user', content: `Repeat: ${call.replaceAll('\n', '\r\n')}` }],
        read({ page: `Hello ${call}` }),
        read(JSON.stringify({ page: call })),
      ]) {
        const input = [{ role: 'user', content: 'Tides?' }, ...more]
        const { agent, inputs } = saying(`${call}\n${write('tide_table', 'Wick')}`)
        const { steps } = await agent.run(input)
        assert.deepEqual(inputs, [WICK])
        assert.match(steps[0].toolResults[0].output, /copied/)
      }
      const taught = await ran(call, { instructions: `Call it so: ${call}` })
      assert.deepEqual(taught.inputs, [])
    })

    test('runs once if it is written twice, and the model is told', async () => {
      const { inputs, steps } = await ran(`${call}\n${call}`)
      assert.deepEqual(inputs, [OBAN])
      assert.match(steps[0].toolResults[1].output, /repeats/)
      const answer = write('final_answer', 'Oban')
      const config = { outputSchema: Tides, outputMode: 'tool' }
      assert.deepEqual((await ran(`${answer}\n${answer}`, config)).output, OBAN)
    })

    test('neither runs nor answers while tools are off', async () => {
      const off = await ran(call, { toolChoice: 'none' })
      assert.deepEqual([off.inputs, off.output], [[], DONE.text])
      const { agent, inputs } = saying('No.', { next: { text: call }, outputSchema: Tides })
      const error = await failure(agent.run('Tides?'))
      assert.deepEqual([inputs, error.reason, kinds(error)], [[], 'no-json', ['turn', 'repair']])
    })

    test('may call the answer tool', async () => {
      const config = { outputSchema: Tides, outputMode: 'tool' }
      const { output, fixes, steps } = await ran(write('final_answer', 'Oban'), config)
      assert.deepEqual([output, fixes[0].kind, steps.length], [OBAN, 'call-in-text', 1])
      const input = { ...OBAN, days: 2 }
      const next = { toolCalls: [{ toolName: 'final_answer', input }] }
      const unmended = await ran(write('final_answer', 'Oban'), { ...config, next, mend: 'none' })
      assert.deepEqual(unmended.output, input)
    })

    test('reaches no partial', async () => {
      const config = { outputSchema: Tides, next: { text: JSON.stringify(WICK) } }
      const { agent, inputs } = saying({ textChunks: chunked(call, 3) }, config)
      const events = await collect(agent.stream('Tides?', { partials: true }))
      const shown = events.filter(({ type }) => type.startsWith('output.'))
      assert.doesNotMatch(JSON.stringify(shown), /Oban|reset/)
      assert.deepEqual([inputs, events.at(-1).output], [[OBAN], WICK])
    })
  })
}

test('each form runs in the variations that models write', async () => {
  const [oban, wick] = [json('tide_table', 'Oban'), json('tide_table', 'Wick')]
  const typed = { port: '7', days: 3, tags: ['a'] }
  const parameter = (name, value) =>
    `<|DSML|parameter name="${name}" string="${name === 'port'}">${value}</|DSML|parameter>`
  for (const [text, ...inputs] of [
    [`<tool_call>${oban}</tool_call><|im_end|>`, OBAN],
    [`<tool_call>${oban}`, OBAN],
    ['[TOOL_CALLS] tide_table [ARGS] {"port": "Oban"}', OBAN],
    [
      `<SCRATCH_PAD>\nIt's tide_table({"port"…\n</SCRATCH_PAD>\n<tool_call>${oban}</tool_call>`,
      OBAN,
    ],
    [`<tool_call>${oban}\n${wick}</tool_call>`, OBAN, WICK],
    [`<tool_call>${oban}\n<tool_call>${wick}`, OBAN, WICK],
    [`<tool_call>{'arguments': {'port': 'Oban'}, 'name': 'tide_table'}</tool_call>`, OBAN],
    ['<tool_call>tide_table(port="Oban")</tool_call>', OBAN],
    [`[\n  tide_table(port='7', days=3, tags=['a'],),\n]`, typed],
    ['<|python_start|>[tide_table(port="Oban", days=None)]<|python_end|><|eot_id|>', OBAN],
    [`<|python_tag|>${oban}; ${wick}<|eot_id|>`, OBAN, WICK],
    [
      '<function_calls>tide_table(port="Oban")\ntide_table(port="Wick")</function_calls>',
      OBAN,
      WICK,
    ],
    [
      '<|START_ACTION|>[{"tool_call_id": "0", "tool_name": "tide_table", "parameters": {"port": "Oban"}}]<|END_ACTION|>',
      OBAN,
    ],
    ['<function=tide_table{"port": "Oban"}</function>', OBAN],
    [
      '|<tool_call>|<invoke name="tide_table">|<port>7|</port>|<days>3|</days>|<tags>|<item>a|</item>|</tags>|</invoke>|</tool_call>'.replaceAll(
        '|',
        ']<]minimax[>[',
      ),
      typed,
    ],
    [
      '<|open|>tools<|sep|><|open|>call tool="tide_table" index="1"<|sep|><|open|>json type="object"<|sep|>{"port": "Oban"}<|close|>json<|sep|><|close|>call<|sep|><|close|>tools<|sep|>',
      OBAN,
    ],
    [JSON.stringify({ name: 'tide_table', arguments: JSON.stringify(OBAN) }), OBAN],
    [`<tool_call>{"parameters": {'port': 'Oban'}, "name": 'tide_table'}</tool_call>`, OBAN],
    [`<tool_call>\n\`\`\`json\n${oban}\n\`\`\`\n</tool_call>`, OBAN],
    [`<tool_call>${oban}}</tool_call>`, OBAN],
    [`${oban}\n</tool_call>`, OBAN],
    [`<tool_call>${oban}</tool_call></tool_call>`, OBAN],
    [`[TOOL_CALLS] [${oban}, ${wick}][/TOOL_CALLS]`, OBAN, WICK],
    [' to=functions.tide_table<|channel|>commentary json<|message|>{"port": "Oban"}<|call|>', OBAN],
    [
      '<tool_call>tide_table<arg_key>port</arg_key><arg_value>7</arg_value><arg_key>days</arg_key><arg_value>3</arg_value><arg_key>tags</arg_key><arg_value>["a"]</arg_value></tool_call>',
      typed,
    ],
    [
      `<｜tool▁calls▁begin｜>${[OBAN, WICK].map((input) => `<｜tool▁call▁begin｜>function<｜tool▁sep｜>tide_table\n\`\`\`json\n${JSON.stringify(input)}\n\`\`\`<｜tool▁call▁end｜>`).join('\n')}<｜tool▁calls▁end｜>`,
      OBAN,
      WICK,
    ],
    [`[${oban}, ${wick}]`, OBAN, WICK],
    [`${oban}; ${wick}`, OBAN, WICK],
    [`{"type": "function", "function": ${oban}}`, OBAN],
    ['<|python_tag|>{"name": "tide_table", "parameters": {"port": "Oban"}}<|eom_id|>', OBAN],
    ['<function=tide_table>{"port": "Oban"}</function>', OBAN],
    [
      '<function=tide_table><parameter=port>7</parameter><parameter=days>3</parameter><parameter=tags>["a"]</parameter></function></tool_call>',
      typed,
    ],
    [
      `<|DSML|function_calls><|DSML|invoke name="tide_table">${parameter('port', 7)}${parameter('days', 3)}${parameter('tags', '["a"]')}</|DSML|invoke></|DSML|function_calls>`,
      typed,
    ],
    [`${invoke('tide_table', 'Oban')}${invoke('tide_table', 'Wick')}`, OBAN, WICK],
    [
      '<|channel|>analysis<|message|>Ask.<|end|><|start|>assistant to=functions.tide_table<|channel|>commentary json<|message|>{"port": "Oban"}',
      OBAN,
    ],
    [`[TOOL_CALLS] [${oban}, ${wick}]</s>`, OBAN, WICK],
    ['[TOOL_CALLS]tide_table[CALL_ID]a1B2c3D4e[ARGS]{"port": "Oban"}', OBAN],
    ['[TOOL_CALLS]tide_table{"port": "Oban"}[TOOL_CALLS]tide_table{"port": "Wick"}', OBAN, WICK],
    ['<|tool_call>call:tide_table{port:<|"|>7<|"|>,days:3,tags:[<|"|>a<|"|>]}<tool_call|>', typed],
  ]) {
    assert.deepEqual((await ran(text)).inputs, inputs, text)
  }
})

test('text that only mentions a call is text, and a malformed call does not run', async () => {
  const oban = json('tide_table', 'Oban')
  for (const text of [
    'Hermes wraps calls in <tool_call> tags, and Mistral writes [TOOL_CALLS] before them.',
    'Calls stand between <tool_call> and </tool_call>, or [TOOL_CALLS] and [ARGS].',
    'Qwen has <tool_call> tags (XML).',
    'Use <function=name> for that.',
    'to=functions.tide_table is how gpt-oss names it.',
    'Kimi opens with <|tool_calls_section_begin|> and then calls.',
    '{"source": "tide_table", "metres": {"high": 3}}',
    '{"name": "Adam", "parameters": {"age": 7}}',
    '["tide_table", "other (old)"]',
    'tide_table is a tool (for ports)',
    'You can call tide_table(port="Oban")',
    '```js\nconst table = tide_table(port)\n```',
    `<|channel|>analysis<|message|>${oban}<|end|><|start|>assistant<|channel|>final<|message|>No.`,
  ]) {
    await assertText(text)
  }
  await assertTold(`A call looks like this:\n${oban}`, /as text/)
  for (const text of [
    '<tool_call>{"name": "tide_table", "arguments": {"port": "Oban"}, "days": 3}</tool_call>',
    '<tool_call>{"name": "tide_table", "name": "x", "arguments": {"port": "Oban"}}</tool_call>',
    '{"name": "tide_table"}',
    `{"plan": [${oban}]}`,
    '[tide_table(port="Ob" + "an")]',
    '[tide_table(port="Ob" "an")]',
    '[tide_table(port=r"Oban")]',
    '[tide_table(port="""Oban""")]',
    '[tide_table(port="Oban", tags=("a", "b"))]',
    `<tool_call>${oban}}, "days": 3}</tool_call>`,
    '<tool_call>tide_table<arg_key>port</arg_key><arg_value>Oban</arg_value>',
    '<tool_call>tide_table<arg_key>port</arg_key><arg_value>Oban<arg_key>days</arg_key><arg_value>3</arg_value></tool_call>',
    '<function=tide_table><parameter=port>Oban<parameter=days>3</parameter></function>',
    '<function=tide_table><parameter=port>Oban</parameter>',
    '<minimax:tool_call><invoke name="tide_table"><parameter name="port">Oban<parameter name="days">3</parameter></invoke></minimax:tool_call>',
    '<|tool_call>call:tide_table{port:<|"|>Oban<|"|>}{days:3}<tool_call|>',
    FORMS.gemma('tide_table', '\ud83c'),
  ]) {
    await assertTold(text, /malformed/)
  }
  await assertTold('[TOOL_CALLS]tide_table[ARGS]{"port": "Oban"}{"days": 3}', /Not run/)
  await assertTold('[TOOL_CALLS]tide_table[ARGS]{"days": 7}', /port/)
})

test("the spans of a call's fixes lie in the step's text", async () => {
  const text = '<think>Là 🌊</think>[TOOL_CALLS]tide_table[ARGS]{"port": "Oban", "days": "3"}'
  const { fixes } = (await ran(text)).steps[0].toolCalls[0]
  assert.deepEqual([fixes[1].kind, text.slice(...fixes[1].span)], ['number-in-string', '"3"'])
})

test('an answer may name a tool', async () => {
  const outputSchema = z.object({ tool: z.string(), port: z.string() })
  const answer = { tool: 'tide_table', port: 'Oban' }
  assert.deepEqual((await ran(JSON.stringify(answer), { outputSchema })).output, answer)
})

test("JSON in Kimi K3's reasoning is not the answer", async () => {
  const text = `Maybe ${JSON.stringify(OBAN)}<|close|>think<|sep|><|open|>response<|sep|>${JSON.stringify(WICK)}<|close|>response<|sep|>`
  assert.deepEqual((await ran(text, { outputSchema: Tides })).output, WICK)
})

test('a reply that skips a required call is neither shown nor stored', async () => {
  const call = { toolCalls: [{ toolName: 'tide_table', input: OBAN }] }
  const tools = [tool({ name: 'tide_table', description: '', inputSchema: Tides, execute() {} })]
  const { agent } = scripted([{ text: 'I looked.' }, call, DONE], { tools, toolChoice: 'required' })
  const events = await collect(agent.stream('Tides?', { sessionId: 'a' }))
  const shown = events.flatMap((event) => (event.type === 'text.delta' ? event.text : []))
  assert.deepEqual(shown, [DONE.text])
  assert.doesNotMatch(JSON.stringify(await agent.session.load('a')), /I looked|called no tool/)
})

test('an answer may have the keys of a call', async () => {
  const outputSchema = z.object({ name: z.string(), arguments: Tides })
  const text = json('tide_table', 'Oban')
  const untagged = await ran(text, { outputSchema })
  assert.deepEqual([untagged.inputs, untagged.output], [[], JSON.parse(text)])
  const next = { text: json('x', 'Wick') }
  const tagged = await ran(FORMS.hermes('tide_table', 'Oban'), { outputSchema, next })
  assert.deepEqual([tagged.inputs, tagged.output.name], [[OBAN], 'x'])
})

test('markup beside a native call does not run too', async () => {
  const text = FORMS.hermes('tide_table', 'Oban')
  const { inputs, messages } = await ran({
    text,
    toolCalls: [{ toolName: 'tide_table', input: OBAN }],
  })
  assert.deepEqual([inputs, messages[1].content.length], [[OBAN], 1])
})

test('markup is not the output when the turns run out, and is text to a run without tools', async () => {
  const text = `Looking.\n${FORMS.hermes('tide_table', 'Oban')}`
  assert.equal((await ran(text, { maxTurns: 1 })).output, 'Looking.\n')
  assert.equal((await ran(text, { tools: [] })).output, text)
})

test('at any chunking, a stream runs the same calls and shows the same text, with no markup', async () => {
  let seed = 1
  const random = (below) => {
    seed = (seed * 48271) % 2147483647
    return seed % below
  }
  const prose = ['', 'Là 🌊 a < b [1] {x}.\n', '`<tool_call>`\n', '<think>[TOOL_CALLS]x{}</think>']
  const writers = Object.values(FORMS).filter((write) => write !== json)
  for (let round = 0; round < 200; round++) {
    const [before, after] = [prose[random(4)], `\n${prose[random(3)]}`]
    const ports = ['Oban', '🌊', 'Wick'].slice(random(3))
    const calls = ports.map((port) => writers[random(writers.length)]('tide_table', port))
    const text = before + calls.join('') + after
    const textChunks = []
    for (let at = 0; at < text.length; at += textChunks.at(-1).length) {
      textChunks.push(text.slice(at, at + 1 + random(1 + (round % 20))))
    }
    const { agent, inputs } = saying({ textChunks })
    const deltas = (await collect(agent.stream('Tides?'))).filter(
      ({ type, betweenTurns }) => type === 'text.delta' && !betweenTurns,
    )
    assert.equal(deltas.map((delta) => delta.text).join(''), before + after + DONE.text, text)
    assert.deepEqual(
      new Set(inputs.map(({ port }) => port)),
      new Set(prose.slice(1, 3).includes(before) || after.trim() ? [] : ports),
      text,
    )
  }
})

test('text and answers that are no calls are not held back', async () => {
  const textChunks = ['{"name": ', '"Kim", ', '"age": ', '7} a <', 'b> c']
  const events = await collect(saying({ textChunks }).agent.stream('Tides?'))
  assert.deepEqual(
    events.filter(({ type }) => type === 'text.delta').map(({ text }) => text),
    ['{"name": "Kim", ', '"age": ', '7} a ', '<b> c'],
  )
})
