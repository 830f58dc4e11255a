/** The copy into wasm turns half of a surrogate pair into U+FFFD, which must not reach a value. */
export function hasLoneSurrogate(text: string): boolean {
  return /\p{Surrogate}/u.test(text)
}
