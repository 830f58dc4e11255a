/**
 * An AI SDK model that gives `reply(options)`, a list of content, with no I/O. Unlike the SDK's own
 * mock it keeps no record of its calls, which would grow during a benchmark.
 */
export function sdkModel(reply, finishReason = 'stop') {
  return {
    specificationVersion: 'v4',
    provider: 'bench',
    modelId: 'bench',
    supportedUrls: {},
    async doGenerate(options) {
      const content = reply(options)
      return {
        content,
        finishReason: { unified: content[0].type === 'tool-call' ? 'tool-calls' : finishReason },
        usage: { inputTokens: { total: 10 }, outputTokens: { total: 5 } },
        warnings: [],
      }
    },
  }
}
