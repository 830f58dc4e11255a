// The binary travels in the script, so no bundler can lose it and nothing is read or fetched.
// A number is one of the 86 characters from `)` to `~`, after a `%` to add 86 or a `&` to add 172.
// The first 256 are the byte values, commonest first, and the rest are places in that list.
// Base64 would smear bytes across characters, and gzip a quarter larger.
export default function load() {
  const bytes = new TextEncoder().encode('__TEXT__')
  let length = 0
  for (let index = 0, end = bytes.length; index < end; index++, length++) {
    const code = bytes[index]
    const number = (code < 41 ? (code - 36) * 86 + bytes[++index] : code) - 41
    bytes[length] = length < 256 ? number : bytes[number]
  }
  return new WebAssembly.Module(bytes.subarray(256, length))
}
