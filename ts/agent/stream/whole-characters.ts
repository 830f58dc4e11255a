/**
 * Passes on pieces of text so that none ends in half a surrogate pair, which cannot be encoded or shown.
 * `end` passes on a half whose other half never came.
 */
export function wholeCharacters(send: (text: string) => void) {
  let held = ''
  return {
    push(piece: string): void {
      const text = held + piece
      held = /[\ud800-\udbff]/.test(text.slice(-1)) ? text.slice(-1) : ''
      if (text.length > held.length) send(text.slice(0, text.length - held.length))
    },
    end(): void {
      if (held) send(held)
      held = ''
    },
  }
}
