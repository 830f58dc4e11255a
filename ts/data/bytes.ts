/** Whether a value is binary data. */
export function isBytes(value: unknown): value is Uint8Array | ArrayBuffer {
  return ArrayBuffer.isView(value) || value instanceof ArrayBuffer
}

/** Bytes as the string that `btoa` takes, with one character for each. */
export function toByteString(bytes: Uint8Array): string {
  // A call takes only so many arguments.
  const step = 8192
  let text = ''
  for (let at = 0; at < bytes.length; at += step) {
    text += String.fromCharCode(...bytes.subarray(at, at + step))
  }
  return text
}
