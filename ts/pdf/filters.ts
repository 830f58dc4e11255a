// The ways in which a file packs its streams.
import { Inflate, Z_SYNC_FLUSH } from 'pako'

/** A few bytes can unpack to gigabytes, and no page of text has this many. */
const MAX_UNPACKED = 32e6

/** A copy of the content of a stream with some dictionary, if its filters are known. */
export function unfiltered(stream: Uint8Array, dictionary: string): Uint8Array | undefined {
  const isEmpty = stream.every((byte) => byte === 10 || byte === 13)
  if (isEmpty || !dictionary.includes('/Filter') || filtersOf(dictionary) === '')
    return new Uint8Array(stream)
  if (dictionary.includes('/Predictor')) return undefined
  if (filtersOf(dictionary) === '/ASCII85Decode') return fromAscii85(stream)
  const compressed = compressedOf(stream, dictionary)
  return compressed && inflated(compressed)
}

/** The zlib data in a stream, if it has that and its other filters are known. */
export function compressedOf(stream: Uint8Array, dictionary: string): Uint8Array | undefined {
  const filters = filtersOf(dictionary)
  if (filters === '/FlateDecode') return stream
  return filters === '/ASCII85Decode/FlateDecode' ? fromAscii85(stream) : undefined
}

function filtersOf(dictionary: string): string | undefined {
  const [, listed, one] = /\/Filter\s*(?:\[([^\]]*)\]|(\/\w+))/.exec(dictionary) ?? []
  return (listed ?? one)?.replace(/\s/g, '')
}

/** ReportLab writes its pages so. Five digits from "!" to "u" are four bytes, and "z" is four zeros. */
function fromAscii85(stream: Uint8Array): Uint8Array | undefined {
  const [FIRST, ZEROS, END] = [33, 122, 126]
  const end = stream.indexOf(END)
  const digits = stream.subarray(0, end < 0 ? undefined : end).filter((byte) => byte >= FIRST)
  const zeros = digits.reduce((count, digit) => count + Number(digit === ZEROS), 0)
  const length = 4 * zeros + Math.floor((4 * (digits.length - zeros)) / 5)
  if (length > MAX_UNPACKED) return undefined
  const view = new DataView(new ArrayBuffer(length + 4))
  for (let [at, written] = [0, 0]; written < length; written += 4) {
    if (digits[at] === ZEROS) {
      at++
      continue
    }
    let value = 0
    // The last group may be short, and is filled up with the highest digit.
    for (const last = at + 5; at < last; at++)
      value = 85 * value + (digits[at] ?? FIRST + 84) - FIRST
    view.setUint32(written, value)
  }
  return new Uint8Array(view.buffer, 0, length)
}

function inflated(stream: Uint8Array): Uint8Array | undefined {
  const inflater = new Inflate()
  const parts: Uint8Array[] = []
  let length = 0
  inflater.onData = (part) => {
    parts.push(part as Uint8Array)
    length += (part as Uint8Array).length
  }
  // Each step unpacks to a thousand times its size at most.
  const STEP = 8192
  for (let at = 0; at < stream.length && !inflater.ended && length < MAX_UNPACKED; at += STEP) {
    inflater.push(stream.subarray(at, at + STEP), Z_SYNC_FLUSH)
  }
  // Some programs never end the data. Whether it was cut short is for `hasDamagedContent` to say.
  return length < MAX_UNPACKED && !inflater.err ? joined(parts) : undefined
}

export function joined(parts: readonly Uint8Array[]): Uint8Array {
  const whole = new Uint8Array(parts.reduce((length, part) => length + part.length, 0))
  let at = 0
  for (const part of parts) {
    whole.set(part, at)
    at += part.length
  }
  return whole
}
