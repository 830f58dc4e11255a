import { isBytes, toDataUrl } from '../../data/bytes.js'
import { NotJsonError } from '../../data/json.js'
import type { FilePart } from '../../data/message.js'
import { type ToolOutput, takeFiles } from '../../data/tool-result.js'
import { noticeText } from '../../wasm/prompts.js'

/**
 * A tool's value as the model gets it and a session stores it. It is a copy, so nothing done to the
 * tool's own object later can change it. If it cannot be sent, the error says that the tool ran,
 * since a model would otherwise make the call again.
 */
export function toolOutput(value: unknown): ToolOutput {
  try {
    const { output, files } = takeFiles(value)
    return { output, files: files.map(withUrl) }
  } catch (cause) {
    const isBinary = cause instanceof NotJsonError && cause.isBinary
    const notice = noticeText(isBinary ? 'bare-bytes' : 'unsendable-result')
    const reason = cause instanceof Error ? cause.message : ''
    throw new TypeError(`${notice}\n${reason}`.trim(), { cause })
  }
}

/** As a URL, a file keeps the run's state plain JSON. */
function withUrl(file: FilePart): FilePart {
  const { mediaType, data } = file
  return { ...file, data: isBytes(data) ? toDataUrl(mediaType, data) : `${data}` }
}
