// The binary travels in the script, so no bundler can lose it and nothing is read or fetched.
// A byte is one of the 86 characters from `)` to `~`, after a `%` to add 86 or a `&` to add 172.
// Base64 would smear bytes across characters, and gzip a quarter larger.
export default function load() {
  const bytes = new TextEncoder().encode('__TEXT__')
  let length = 0
  for (let index = 0, end = bytes.length; index < end; index++) {
    const code = bytes[index]
    bytes[length++] = (code < 41 ? (code - 36) * 86 + bytes[++index] : code) - 41
  }
  return new WebAssembly.Module(bytes.subarray(0, length))
}
