// How much of `history.maxTokens` each piece of a request takes.
import { textOfFile } from '../../data/bytes.js'
import { partsOf } from '../../data/history.js'
import type { Message, Part } from '../../data/message.js'
import { sendableOutput } from '../../data/tool-result.js'
import { AgentError } from '../../errors.js'
import { deriveJsonSchema } from '../../schema/derive.js'
import { contractInstructions } from '../config/output-contract.js'
import type { Run } from '../run.js'

/** The role and the markers that a chat template puts around a message, a call or a tool. */
const FRAME_TOKENS = 10

/** About the most that a vendor charges for an image. A PDF's pages cannot be counted here. */
const FILE_TOKENS = 1600

/** Counts with the user's tokenizer, and each message once. */
export class TokenCounter {
  readonly #counted = new WeakMap<Message, number>()

  constructor(private readonly countTokens: (text: string) => number = estimateTokens) {}

  /** What is sent in every request: the system prompt, the schema and the tools. */
  ofPreamble({ state, settings, output }: Run): number {
    const texts = [
      state.system ?? '',
      // The schema may go twice: in the prompt, and as a format or a tool.
      ...(output ? [contractInstructions(output, 'json-schema'), output.jsonSchemaText] : []),
      ...settings.tools.map((t) => `${t.name} ${t.description} ${deriveJsonSchema(t.inputSchema)}`),
    ]
    return sum(texts.map((text) => FRAME_TOKENS + this.#ofText(text)))
  }

  ofMessages(messages: readonly Message[]): number {
    return sum(messages.map((message) => this.#ofMessage(message)))
  }

  ofPart(part: Part): number {
    switch (part.type) {
      case 'text':
        return this.#ofText(part.text)
      case 'reasoning':
        return this.#ofText(JSON.stringify(part.data) ?? '')
      case 'tool-call':
        return this.#ofCall(part, part.input)
      case 'tool-result': {
        const { output, files } = sendableOutput(part)
        return this.#ofCall(part, output) + sum(files.map((file) => this.ofPart(file)))
      }
      case 'file': {
        const text = textOfFile(part)
        return text === undefined ? FILE_TOKENS : this.#ofText(text)
      }
    }
  }

  #ofMessage(message: Message): number {
    const tokens =
      this.#counted.get(message) ?? FRAME_TOKENS + sum(partsOf(message).map((p) => this.ofPart(p)))
    this.#counted.set(message, tokens)
    return tokens
  }

  #ofCall({ toolName, toolCallId }: { toolName: string; toolCallId: string }, value: unknown) {
    return FRAME_TOKENS + this.#ofText(`${toolName} ${toolCallId} ${JSON.stringify(value)}`)
  }

  #ofText(text: string): number {
    try {
      const tokens = this.countTokens(text)
      if (Number.isFinite(tokens) && tokens >= 0) return tokens
      throw new TypeError('It must return a number, 0 or more, and cannot be async.')
    } catch (cause) {
      throw new AgentError('hook_failed', '`history.countTokens` failed; see `cause`.', { cause })
    }
  }
}

/**
 * Errs on the high side. Words take about a token for four letters, but a tokenizer may spend one on each
 * digit, capital or sign, as in an id, and on each character of another script.
 */
function estimateTokens(text: string): number {
  const outsideWords = text.replace(/[a-z ]+/g, '').length
  return outsideWords + Math.ceil((text.length - outsideWords) / 3)
}

function sum(numbers: readonly number[]): number {
  return numbers.reduce((total, each) => total + each, 0)
}
