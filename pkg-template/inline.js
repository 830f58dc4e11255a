// The binary travels in the script, so no bundler can lose it and nothing is read or fetched.
export default function load() {
  const text = atob('__BASE64__')
  const bytes = new Uint8Array(text.length)
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index)
  return new WebAssembly.Module(bytes)
}
