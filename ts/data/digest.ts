/** FNV-1a over a value's JSON. It detects a change; it keeps no secret. */
export function extendDigest(digest: number, value: unknown): number {
  const text = JSON.stringify(value)
  let hash = digest
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x1000193)
  return hash
}
