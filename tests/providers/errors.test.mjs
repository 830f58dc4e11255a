import assert from 'node:assert/strict'
import { describe, test } from 'node:test'
import { Agent, ProviderError, RefusalError } from 'trueshape'
import {
  ANTHROPIC,
  COMPATIBLE,
  connect,
  GOOGLE,
  OPENAI,
  PROVIDERS,
  SSE_PROVIDERS,
} from './apis/index.mjs'
import { ask, FORMAT, failureOf, KEY } from './support/calls.mjs'
import { json, sse } from './support/loopback.mjs'

async function errorFrom(t, entry, response, request) {
  const error = await failureOf(ask((await connect(t, entry, response)).provider, request))
  assert.ok(error instanceof ProviderError, error.stack)
  assert.equal(error.provider, entry.name)
  return error
}

const verdict = ({ code, status, retryable }) => [code, status, retryable]

for (const entry of PROVIDERS) {
  describe(entry.name, () => {
    test("each status has its code, and the server's message", async (t) => {
      const expected = [
        ['bad_request', 400, false],
        ['authentication_failed', 401, false],
        ['quota_exceeded', 402, false],
        ['authentication_failed', 403, false],
        ['bad_request', 404, false],
        ['server_error', 408, true],
        ['server_error', 409, true],
        ['context_overflow', 413, false],
        ['rate_limited', 429, true],
        ['server_error', 500, true],
        ['server_error', 501, false],
        ['server_error', 529, true],
      ]
      for (const row of expected) {
        const error = await errorFrom(t, entry, json(entry.api.error('In its own words.'), row[1]))
        assert.deepEqual(verdict(error), row)
        assert.equal(error.providerMessage, 'In its own words.')
        assert.match(error.message, new RegExp(`HTTP ${row[1]}.*In its own words`))
        assert.doesNotMatch(JSON.stringify(error), /own words/)
      }
    })

    test('an HTML page, as an error or as a success', async (t) => {
      const body = '\n<!DOCTYPE html><html><title>Gateway trouble</title><body>…</body></html>'
      const failed = await errorFrom(t, entry, { status: 502, body })
      assert.deepEqual(verdict(failed), ['server_error', 502, true])
      assert.equal(failed.providerMessage, 'Gateway trouble')
      const passed = await errorFrom(t, entry, { body }, { streamed: true })
      assert.deepEqual(verdict(passed), ['bad_response', 200, false])
      assert.match(passed.message, /baseUrl.*Gateway trouble/)
    })

    test('a body that is not a reply', async (t) => {
      const shapes = '{"choices":7,"output":7,"content":7,"candidates":7}'
      for (const body of ['{}', '[]', 'It works!', shapes]) {
        assert.deepEqual(verdict(await errorFrom(t, entry, { body })), ['bad_response', 200, false])
      }
      for (const body of ['', '{"id":"cut']) {
        assert.deepEqual(verdict(await errorFrom(t, entry, { body })), ['bad_response', 200, true])
      }
    })

    if (!SSE_PROVIDERS.includes(entry)) return
    describe('in the middle of a stream', () => {
      const events = entry.api
        .reply({ text: 'One two three four' }, true)
        .body.split(/(?<=\n\r?\n)/)
      const at = events.findIndex((event) => event.includes('One t')) + 1
      const withInserted = (text) => ({ body: events.toSpliced(at, 0, text).join('') })
      const error = JSON.stringify(entry.api.error('Overloaded'))

      test('an error, in any framing', async (t) => {
        const framings = [
          `data: ${error}\n\n`,
          `event: error\ndata: ${error}\n\n`,
          'event: error\ndata: Overloaded\n\n',
          'data: {"type":"error","code":"server_error","message":"Overloaded"}\n\n',
          'error: {"code":500,"message":"Overloaded"}\n\n',
          `${JSON.stringify(JSON.parse(error), null, 2)}\n`,
        ]
        for (const framed of framings) {
          const last = { body: events.slice(0, at).join('') + framed }
          for (const response of [withInserted(framed), last]) {
            const thrown = await errorFrom(t, entry, response, { streamed: true })
            assert.deepEqual(verdict(thrown), ['server_error', 200, true])
            assert.equal(thrown.providerMessage, 'Overloaded')
          }
        }
      })

      test('a malformed event is never skipped', async (t) => {
        for (const broken of ['data: {"text":"lost\n\n', 'dta: {"text":"lost"}\n\n']) {
          const thrown = await errorFrom(t, entry, withInserted(broken), { streamed: true })
          assert.deepEqual(verdict(thrown), ['bad_response', 200, true])
          assert.match(thrown.providerMessage, /lost/)
        }
      })
    })
  })
}

describe('the cause is read from the body', () => {
  const said = (message, more) => ({ error: { message, ...more } })
  const perDay = [{ violations: [{ quotaId: 'GenerateRequestsPerDayPerProjectPerModel' }] }]
  const cases = [
    [OPENAI, 429, said('Plan spent', { code: 'insufficient_quota' }), 'quota_exceeded'],
    [ANTHROPIC, 400, said('Your credit balance is too low.'), 'quota_exceeded'],
    [GOOGLE, 429, said('Quota', { details: perDay }), 'quota_exceeded'],
    [
      GOOGLE,
      400,
      said('No', { details: [{ reason: 'API_KEY_INVALID' }] }),
      'authentication_failed',
    ],
    [OPENAI, 400, said('Too much', { code: 'context_length_exceeded' }), 'context_overflow'],
    [ANTHROPIC, 400, said('prompt is too long: 210000 tokens > 200000'), 'context_overflow'],
    [GOOGLE, 400, [said('The input token count (9) exceeds the maximum')], 'context_overflow'],
    [COMPATIBLE, 400, said('request exceeds the available context size'), 'context_overflow'],
    [
      COMPATIBLE,
      400,
      { object: 'error', message: 'maximum context length is 8' },
      'context_overflow',
    ],
    [COMPATIBLE, 404, { error: 'model "x" not found, try pulling it first' }, 'model_not_found'],
    [COMPATIBLE, 500, said('tools param requires --jinja flag'), 'server_error'],
    [COMPATIBLE, 200, said('No credit', { code: 402 }), 'quota_exceeded'],
    [OPENAI, 200, { status: 'failed', error: { code: 'invalid_prompt' } }, 'bad_request'],
    [
      ANTHROPIC,
      429,
      said('Cap', { details: { error_code: 'enforced_spend_limit_reached' } }),
      'quota_exceeded',
    ],
    [
      ANTHROPIC,
      400,
      said('You have reached your specified workspace API usage limits.'),
      'quota_exceeded',
    ],
    [OPENAI, 200, { status: 'failed', error: { code: 'image_too_large' } }, 'bad_request'],
    [OPENAI, 200, { status: 'failed', error: { code: 'empty_image_file' } }, 'bad_request'],
    [
      OPENAI,
      429,
      said('Request too large for gpt-4o on tokens per min (TPM): Limit 3'),
      'rate_limited',
    ],
    [COMPATIBLE, 422, { detail: 'Unprocessable' }, 'bad_request'],
  ]
  for (const [entry, status, body, code] of cases) {
    test(`${entry.name} ${JSON.stringify(body).slice(0, 70)}`, async (t) => {
      const error = await errorFrom(t, entry, json(body, status), { responseFormat: FORMAT })
      assert.deepEqual(verdict(error), [code, status, false])
    })
  }

  test('the model is named where it is the cause', async (t) => {
    const causes = [
      [said('No endpoints found that support tool use.', { code: 404 }), 'bad_request'],
      [
        said('The API deployment does not exist.', { code: 'DeploymentNotFound' }),
        'model_not_found',
      ],
    ]
    for (const [body, code] of causes) {
      const error = await errorFrom(t, COMPATIBLE, json(body, 404))
      assert.equal(error.code, code)
      assert.match(error.message, /The model 'qwen3'/)
    }
  })

  test("Azure's content filter and OpenRouter's moderation are refusals", async (t) => {
    const words = `Flagged for ${KEY}`
    const responses = [
      json(said(words, { code: 'content_filter', param: 'prompt' }), 400),
      json(said(words, { code: 403, metadata: { reasons: ['violence'] } }), 403),
    ]
    for (const response of responses) {
      const { provider: model } = await connect(t, COMPATIBLE, response)
      const error = await failureOf(new Agent({ name: 'a', model }).run('Well?'))
      assert.ok(error instanceof RefusalError)
      assert.deepEqual([error.reason, error.rawText], ['content_filter', 'Flagged for [redacted]'])
    }
  })

  test('a failed response in a stream', async (t) => {
    const error = { code: 'rate_limit_exceeded', message: 'Slow down' }
    const stream = sse([{ type: 'response.failed', response: { status: 'failed', error } }])
    assert.deepEqual(verdict(await errorFrom(t, OPENAI, stream)), ['rate_limited', 200, true])
  })
})

describe('format_rejected', () => {
  const refusals = [
    { message: "Invalid schema for response_format 'answer'.", param: 'text.format.schema' },
    { message: 'This response_format type is unavailable now' },
    { message: 'This model does not support `json_schema`' },
    { message: "output_config.format.schema: For 'integer' type, 'minimum' is not supported" },
    { message: 'Schema is too complex for compilation.' },
    { message: 'The compiled grammar is too large.' },
    { message: "Function calling with a response mime type: 'application/json' is unsupported" },
    { message: 'The specified schema produces a constraint that has too many states for serving.' },
    { message: "Invalid value at 'generation_config.response_json_schema'" },
  ]
  const others = [
    { message: "Invalid 'temperature'.", param: 'temperature' },
    { message: "Invalid schema for function 'lookup': not a valid JSON Schema" },
    { message: 'Not a valid JSON Schema.', param: 'tools[0].parameters' },
    { message: 'tools.0.custom.input_schema: JSON schema is invalid.' },
    { message: 'function_declarations[0].parameters_json_schema is invalid' },
    { message: 'Request contains an invalid argument.' },
    { message: 'Invalid image format.' },
    { message: 'messages.1: text content blocks must be non-empty' },
    { message: "[{'loc': ('body', 'top_k'), 'input': {'response_format': {}}}]" },
  ]
  const codeOf = async (t, error, status, responseFormat) =>
    (await errorFrom(t, COMPATIBLE, json({ error }, status), { responseFormat })).code

  test('is for a refusal of the format that was sent', async (t) => {
    for (const error of refusals) {
      assert.equal(await codeOf(t, error, 400, FORMAT), 'format_rejected', error.message)
      assert.equal(await codeOf(t, error, 400, undefined), 'bad_request')
      assert.equal(await codeOf(t, error, 503, FORMAT), 'server_error')
    }
  })

  test('is for a schema that llama.cpp could not compile', async (t) => {
    const error = { code: 500, message: 'Failed to parse input at pos 22: Your credit balance' }
    assert.equal(await codeOf(t, error, 500, FORMAT), 'format_rejected')
    assert.equal(await codeOf(t, error, 200, FORMAT), 'format_rejected')
    assert.equal(await codeOf(t, error, 500, undefined), 'server_error')
  })

  test('is for no other 400', async (t) => {
    for (const error of others) {
      assert.equal(await codeOf(t, error, 400, FORMAT), 'bad_request', error.message)
    }
  })
})

describe('advice on retrying', () => {
  const advised = (t, status, headers, error = {}) =>
    errorFrom(t, OPENAI, json({ error }, status, headers))

  test('the wait', async (t) => {
    const waits = [
      [{ 'retry-after': '7' }, 7000],
      [{ 'retry-after': '0' }, 0],
      [{ 'retry-after': '7', 'retry-after-ms': '250.4' }, 250],
      [{ 'retry-after': 'Wed, 21 Oct 2015 07:28:00 GMT' }, 0],
      [{ 'retry-after': 'soon' }, undefined],
      [{}, undefined],
    ]
    for (const [headers, wait] of waits) {
      assert.equal((await advised(t, 429, headers)).retryAfterMs, wait)
    }
    const details = [{ retryDelay: '34.4s' }]
    assert.equal((await advised(t, 429, {}, { details })).retryAfterMs, 34_400)
    const later = await advised(t, 503, { 'retry-after': 'Fri, 01 Jan 2100 00:00:00 GMT' })
    assert.ok(later.retryAfterMs > 1e12)
  })

  test('x-should-retry overrides the status', async (t) => {
    assert.equal((await advised(t, 500, { 'x-should-retry': 'false' })).retryable, false)
    assert.equal((await advised(t, 400, { 'x-should-retry': 'true' })).retryable, true)
  })
})
