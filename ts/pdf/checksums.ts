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

async function unpacks(data: Uint8Array<ArrayBuffer>): Promise<boolean> {
  const unpacked = new Blob([data]).stream().pipeThrough(new DecompressionStream('deflate'))
  // Some programs leave out the checksum or add padding, which is no damage. Only its message tells.
  return unpacked.pipeTo(new WritableStream()).then(
    () => true,
    (error) => /end of|truncated|incomplete|trailing|extra/i.test(`${error} ${error?.cause}`),
  )
}
