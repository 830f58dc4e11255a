// The PDF library reads damaged page content as far as it can, and says nothing of the rest.
import { Inflate } from 'pako'
import { textOf } from './strings.js'

/** Page content, and the tables that give characters their meaning, have only a filter and a length. */
const COMPRESSED_CONTENT =
  /<<(?=[^>]{0,80}FlateDecode)(?:\s*\/Filter\s*\[?\s*\/FlateDecode\s*\]?|\s*\/Length \d+(?: \d+ R)?){2}\s*>>\s*stream\r?\n/g

/** Whether any compressed content fails to unpack, or differs from its checksum. */
export function hasDamagedContent(bytes: Uint8Array): boolean {
  const file = textOf(bytes)
  if (file.includes('/Encrypt')) return false
  let done = 0
  for (const { index, 0: head } of file.matchAll(COMPRESSED_CONTENT)) {
    if (index < done) continue
    const start = index + head.length
    done = file.indexOf('endstream', start)
    if (done < 0) return true
    let end = done
    while (end > start && '\r\n\0 '.includes(file.charAt(end - 1))) end--
    if (end > start && !unpacks(bytes.subarray(start, end))) return true
  }
  return false
}

/** Some programs leave out the checksum, which is no damage. Next.js has no `DecompressionStream` at the edge. */
function unpacks(data: Uint8Array): boolean {
  const stream = new Inflate()
  stream.onData = () => {}
  stream.push(data)
  return stream.err === 0
}
