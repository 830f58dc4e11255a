// A tool's value as the model gets it and a session stores it.

import { isBytes, toBase64 } from '../../data/bytes.js'
import { isFilePart } from '../../data/file-part.js'
import type { FilePart } from '../../data/message.js'
import { noticeText } from '../../wasm/prompts.js'
import { toJson } from './to-json.js'

/** A copy of a tool's value, so that nothing done to the tool's own object later can change it. */
export interface ToolOutput {
  /** JSON, in which each file part has lost its `data`. */
  output: unknown
  files: FilePart[]
}

/** Takes the files out of a value. As JSON, their bytes would become `{"0":137,…}`. */
export function toolOutput(value: unknown): ToolOutput {
  const files: FilePart[] = []
  function takeFile(each: unknown): unknown {
    if (isFilePart(each)) {
      const { data: _, ...rest } = each
      const { type, mediaType, filename } = each
      files.push({ type, mediaType, data: urlOf(each), ...(filename && { filename }) })
      return rest
    }
    refuseBytes(each)
    return each
  }
  if (typeof value === 'string') return { output: value, files }
  // A `Buffer` has a `toJSON`, which would hide it from the replacer.
  refuseBytes(value)
  return { output: JSON.parse(toJson(value, takeFile)), files }
}

function refuseBytes(value: unknown): void {
  if (!isBytes(value) && !(value instanceof Blob)) return
  throw new TypeError(noticeText('bare-bytes'))
}

/** As a URL, a file keeps the run's state plain JSON. */
function urlOf({ mediaType, data }: FilePart): string {
  return isBytes(data) ? `data:${mediaType};base64,${toBase64(data)}` : `${data}`
}
