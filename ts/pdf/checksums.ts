// The PDF library reads damaged page content as far as it can, and says nothing of the rest.

/** Page content, and the tables that give characters their meaning, have only a filter and a length. */
const COMPRESSED_CONTENT =
  /<<(?=[^>]{0,80}FlateDecode)(?:\s*\/Filter\s*\[?\s*\/FlateDecode\s*\]?|\s*\/Length \d+(?: \d+ R)?){2}\s*>>\s*stream\r?\n/g

/** Whether any compressed content fails to unpack, or differs from its checksum. */
export async function hasDamagedContent(bytes: Uint8Array<ArrayBuffer>): Promise<boolean> {
  const file = new TextDecoder('latin1').decode(bytes)
  if (file.includes('/Encrypt')) return false
  let done = 0
  for (const { index, 0: head } of file.matchAll(COMPRESSED_CONTENT)) {
    if (index < done) continue
    const start = index + head.length
    done = file.indexOf('endstream', start)
    if (done < 0) return true
    let end = done
    while (end > start && '\r\n\0 '.includes(file.charAt(end - 1))) end--
    if (end > start && !(await unpacks(bytes.subarray(start, end)))) return true
  }
  return false
}

/** The stream is never closed, since some programs leave out the checksum and that is no damage. */
async function unpacks(data: Uint8Array<ArrayBuffer>): Promise<boolean> {
  const { readable, writable } = new DecompressionStream('deflate')
  const writer = writable.getWriter()
  const drained = readable.pipeTo(new WritableStream())
  const isWhole = await Promise.race([writer.write(data), drained]).then(
    () => true,
    () => false,
  )
  await writer.abort().catch(() => {})
  return isWhole
}
