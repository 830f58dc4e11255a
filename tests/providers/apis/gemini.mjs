import assert from 'node:assert/strict'
import { KEY } from '../support/calls.mjs'
import { json, sse } from '../support/loopback.mjs'
import { pieces, raw, withRaw } from './wire.mjs'

const REASONS = { length: 'MAX_TOKENS', refusal: 'SAFETY', content_filter: 'SAFETY' }
const usageMetadata = {
  promptTokenCount: 30,
  cachedContentTokenCount: 10,
  candidatesTokenCount: 7,
  thoughtsTokenCount: 5,
  totalTokenCount: 42,
}

export function candidate(parts, finishReason) {
  const candidates = [{ index: 0, content: { role: 'model', parts }, finishReason }]
  return withRaw({ candidates, modelVersion: 'served', usageMetadata })
}

export const gemini = {
  error: (message) => ({ error: { message, status: 'UNKNOWN' } }),

  reply({ text, calls = [], thought, finish }, streamed) {
    const reason = REASONS[finish] ?? finish ?? 'STOP'
    const thoughtSignature = thought && `signed:${thought}`
    const parts = [
      ...(thought ? [{ text: thought, thought: true }] : []),
      ...(streamed ? pieces(text) : text ? [text] : []).map((piece) => ({ text: piece })),
      ...calls.map(({ id, name, arguments: args }, index) => ({
        functionCall: { id, name, args: args ? raw(args) : undefined },
        thoughtSignature: index === 0 ? thoughtSignature : undefined,
      })),
    ]
    if (thought && calls.length === 0) parts.push({ text: '', thoughtSignature })
    if (!streamed) return json(candidate(parts, reason))
    return sse(
      [...parts.map((part) => candidate([part])), candidate([{ text: '' }], reason)],
      '\r\n',
    )
  },

  check({ url, headers, body }) {
    const path =
      /^\/v1beta\/models\/gemini-(\d)[\w.-]*:(generateContent|streamGenerateContent\?alt=sse)$/
    const generation = Number(path.exec(url)[1])
    assert.equal(headers['x-goog-api-key'], KEY)
    const { responseJsonSchema, responseMimeType } = body.generationConfig
    if (responseJsonSchema) {
      assert.equal(responseMimeType, 'application/json')
      assert.ok(generation >= 3 || !body.tools, 'function calling with JSON is unsupported')
      assert.notEqual(body.toolConfig?.functionCallingConfig.mode, 'ANY')
    }
    assert.ok(body.tools || !body.toolConfig, 'toolConfig needs tools')
    const called = ({ name, id }) => [name, id]
    body.contents.forEach(({ role, parts }, index) => {
      assert.ok(role === 'user' || role === 'model')
      assert.ok(parts.length > 0, 'contents.parts must not be empty')
      const calls = parts.filter((part) => part.functionCall)
      if (calls.length === 0) return
      if (generation >= 3) assert.match(calls[0].thoughtSignature ?? '', /^(signed:|skip_thought)/)
      const answers = body.contents[index + 1].parts.map((part) => part.functionResponse)
      assert.deepEqual(
        answers.map(called),
        calls.map((part) => called(part.functionCall)),
      )
      for (const { response } of answers) assert.equal(response.constructor, Object)
    })
  },

  view: (body) => ({
    system: body.systemInstruction?.parts[0].text,
    tools:
      body.toolConfig?.functionCallingConfig.mode === 'NONE'
        ? []
        : (body.tools?.[0].functionDeclarations ?? []).map((tool) => tool.name),
    schema: body.generationConfig.responseJsonSchema,
    history: JSON.stringify(body.contents),
  }),
}
