// A panic is a trap here, and nobody reads its message. Stable Rust builds the message anyway, so
// the functions that do are cut out, and wasm-opt then drops the formatting code behind them.

const CODE_SECTION = 10
const DATA_SECTION = 11
const FUNCTION_NAMES = 1
/** A body of three bytes: no locals, `unreachable`, `end`. */
const TRAP = [3, 0, 0, 0x0b]

/** Functions of the standard library that never return. */
const NEVER_RETURNS =
  /^(core|alloc|std)(\[\w+\])?::(panicking::(panic|assert_failed)|(\w+::)*(slice_\w+_fail|\w+_failed|len_mismatch_fail|handle_alloc_error|handle_error|capacity_overflow|panic_already_\w+)\b)/

/** Messages that only those functions would read. */
const PANIC_MESSAGES = [
  'assertion failed: self.is_char_boundary(new_len)',
  'slice index starts at ',
  ' but ends at ',
  'index out of bounds: the len is ',
  ' but the index is ',
  'range start index ',
  'range end index ',
  ' out of range for slice of length ',
  'insertion index (is ',
  ') should be <= len (is ',
  'offsets between characters',
  'Tried to shrink to a larger capacity',
  'capacity overflow',
  'RefCell already mutably borrowed',
  'RefCell already borrowed',
  'rwlock overflowed read locks',
  'rwlock has not been locked for reading',
]

function reader(bytes, at = 0) {
  return {
    at,
    get done() {
      return this.at >= bytes.length
    },
    number() {
      let value = 0
      for (let shift = 0, byte = 0x80; byte & 0x80; shift += 7) {
        byte = bytes[this.at++]
        value += (byte & 0x7f) * 2 ** shift
      }
      return value
    },
    /** Bytes that follow their length. */
    block() {
      const length = this.number()
      this.at += length
      return bytes.subarray(this.at - length, this.at)
    },
  }
}

function encoded(value) {
  return value < 0x80 ? [value] : [(value & 0x7f) | 0x80, ...encoded(value >>> 7)]
}

function* sections(bytes, start) {
  for (const input = reader(bytes, start); !input.done; ) yield [input.number(), input.block()]
}

function functionsMatching(module, patterns) {
  const names = Buffer.from(WebAssembly.Module.customSections(module, 'name')[0])
  const input = reader(new Map(sections(names)).get(FUNCTION_NAMES))
  const imported = WebAssembly.Module.imports(module).filter(({ kind }) => kind === 'function')
  const found = new Set()
  for (let count = input.number(); count > 0; count--) {
    const index = input.number() - imported.length
    const name = input.block().toString()
    if (patterns.some((pattern) => pattern.test(name))) found.add(index)
  }
  return found
}

/** Blanks each panic's message and its location: (address of a path, length, line, column). */
function blankPanicData(section) {
  const input = reader(section)
  input.number()
  // The first segment holds the constants: its flags, `i32.const`, its address and `end`.
  input.at += 2
  const base = input.number()
  input.at++
  const data = input.block()
  const blanks = []
  for (let at = (4 - (base % 4)) % 4; at + 16 <= data.length; at += 4) {
    const start = data.readUInt32LE(at) - base
    const end = start + data.readUInt32LE(at + 4)
    const isPath = start >= 0 && end - start < 200 && data[end] === 0
    if (isPath && /^[\w/.-]+\.rs$/.test(data.toString('latin1', start, end))) {
      blanks.push([start, end], [at, at + 16])
    }
  }
  for (const message of PANIC_MESSAGES) {
    for (let at = data.indexOf(message); at >= 0; at = data.indexOf(message, at + 1)) {
      blanks.push([at, at + message.length])
    }
  }
  for (const [start, end] of blanks) data.fill(0, start, end)
}

/**
 * The binary, which must still have its names, with each panicking function reduced to a trap.
 * So is each that matches `unused`: code that only the function table keeps alive.
 */
export function snipPanics(bytes, unused = []) {
  const panicking = functionsMatching(new WebAssembly.Module(bytes), [NEVER_RETURNS, ...unused])
  const parts = [bytes.subarray(0, 8)]
  for (let [id, content] of sections(bytes, 8)) {
    if (id === DATA_SECTION) blankPanicData(content)
    if (id === CODE_SECTION) {
      const input = reader(content)
      const count = input.number()
      const bodies = Array.from({ length: count }, (_, index) => {
        const body = input.block()
        return Buffer.from(panicking.has(index) ? TRAP : [...encoded(body.length), ...body])
      })
      content = Buffer.concat([Buffer.from(encoded(count)), ...bodies])
    }
    parts.push(Buffer.from([id, ...encoded(content.length)]), content)
  }
  return Buffer.concat(parts)
}
