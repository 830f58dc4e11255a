// The PDF library reads damaged page content as far as it can, and says nothing of the rest.
import { Inflate } from 'pako'
import { compressedOf } from './filters.js'
import { decrypted, isForm, type PdfObject } from './objects.js'

/** Page content, and the tables that give characters their meaning, have only filters and a length. */
const CONTENT =
  /^\s*<<(?:\s*\/Filter\s*\[?(?:\s*\/\w+Decode){1,2}\s*\]?|\s*\/Length \d+(?: \d+ R)?){2}\s*>>\s*$/
const BLANK = new Set([0, 10, 13, 32])
const HEADER = 2
/** What ends the data of a program that flushes its compressor, and never closes it. */
const FLUSHED = [0, 0, 255, 255].join()

/** Whether any compressed content fails to unpack, or differs from its checksum. */
export function hasDamagedContent(objects: readonly PdfObject[]): boolean {
  return objects.some((object) => {
    const { body } = object
    if (!body.includes('/FlateDecode') || !(CONTENT.test(body) || isForm(object))) return false
    const stream = decrypted(object)
    // Such a dictionary with no stream after it was cut off.
    if (!stream) return CONTENT.test(body)
    const data = compressedOf(stream, body)
    return !!data && !unpacks(data)
  })
}

function unpacks(data: Uint8Array): boolean {
  if (inflates(data, false)) return true
  let end = data.length
  while (BLANK.has(data[end - 1] as number)) end--
  if (end === 0) return true
  // Some programs leave out the checksum, which is no damage if all that comes before it is there.
  const trimmed = data.subarray(0, end)
  if (inflaterOf(trimmed, false).err) return false
  return trimmed.subarray(-4).join() === FLUSHED || inflates(data.subarray(HEADER), true)
}

function inflates(data: Uint8Array, raw: boolean): boolean {
  const { ended, err } = inflaterOf(data, raw)
  return ended && !err
}

/** Next.js has no `DecompressionStream` at the edge. */
function inflaterOf(data: Uint8Array, raw: boolean): Inflate {
  const inflater = new Inflate({ raw })
  inflater.onData = () => {}
  inflater.push(data)
  return inflater
}
