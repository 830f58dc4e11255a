/** Replaces each `old` in generated text. Throws if there is none, since the patch would be lost. */
export function patched(text, old, replacement, what) {
  const result = text.replaceAll(old, () => replacement)
  if (result === text) throw new Error(`The patch to ${what} does not apply: it has no ${old}`)
  return result
}
