// The bytes of a PDF file as text, and the strings that are written in it.

/** One character for each byte. */
export const textOf = (bytes: Uint8Array) => new TextDecoder('latin1').decode(bytes)

/** That decoder is really for Windows-1252, in which the byte 128 is "€". */
const MOVED = textOf(Uint8Array.from({ length: 32 }, (_, at) => 128 + at))

/** Each character has the number of the byte that `textOf` made it from. */
const asBinary = (text: string) =>
  text.replace(/[^\0-\xff]/g, (moved) => String.fromCharCode(128 + MOVED.indexOf(moved)))

export const bytesOf = (text: string) =>
  Uint8Array.from(asBinary(text), (character) => character.charCodeAt(0))

const ESCAPED: Record<string, string> = { n: '\n', r: '\r', t: '\t', b: '\b', f: '\f' }

/** Visits the tokens of some content or of an object, without comments and inline pictures. */
export function forEachToken(content: string, visit: (token: string, start: number) => void): void {
  const token = /%[^\r\n]*|<<|>>|<[\da-f\s]*>|\(|\/?[^\0\s()<>[\]/%]+/gi
  const [inString, pictureEnd] = [/\\[\s\S]|[()]/g, /\sEI(?=\s)/g]
  for (let found = token.exec(content); found; found = token.exec(content)) {
    if (found[0] === '(') {
      inString.lastIndex = token.lastIndex
      for (let depth = 1; depth > 0; ) {
        const [mark] = inString.exec(content) ?? []
        if (!mark) return
        depth += mark === '(' ? 1 : mark === ')' ? -1 : 0
      }
      token.lastIndex = inString.lastIndex
    } else if (found[0] === 'ID') {
      pictureEnd.lastIndex = token.lastIndex
      if (!pictureEnd.test(content)) return
      token.lastIndex = pictureEnd.lastIndex
    }
    if (found[0] === '(') visit(content.slice(found.index, token.lastIndex), found.index)
    else if (found[0][0] !== '%') visit(found[0], found.index)
  }
}

export const isString = (token: string) => /^(\(|<(?!<))/.test(token)

/** The bytes of a string such as `(a\051)` or `<6129>`, as binary text. */
export function contentOfString(token: string): string {
  const byteOf = (digits: string, base: number) =>
    String.fromCharCode(Number.parseInt(digits, base) & 255)
  if (token[0] === '<') {
    return token.replace(/\W/g, '').replace(/..?/g, (hex) => byteOf(hex.padEnd(2, '0'), 16))
  }
  return asBinary(token.slice(1, -1)).replace(
    /\\(?:([0-7]{1,3})|\r\n?|\n|(.))/gs,
    (_, octal, own = '') => (octal ? byteOf(octal, 8) : (ESCAPED[own] ?? own)),
  )
}

/** Binary text in which each character has two bytes. */
export function utf16Of(binary: string): string {
  let text = ''
  for (let at = 0; at + 1 < binary.length; at += 2) {
    text += String.fromCharCode(256 * binary.charCodeAt(at) + binary.charCodeAt(at + 1))
  }
  return text
}
