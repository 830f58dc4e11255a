// The binary travels in the script, so no bundler can lose it and nothing is read or fetched.
// A server downloads nothing, and Node decodes base64 natively, which makes the start quicker.
export default function load() {
  return new WebAssembly.Module(Buffer.from('__TEXT__', 'base64'))
}
