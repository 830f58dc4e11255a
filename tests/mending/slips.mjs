import fc from 'fast-check'

const SLIPS = [
  ...['trailing-comma', 'missing-comma', 'comment', 'single-quotes', 'curly-quotes', 'bare-key'],
  ...['python-literal', 'control-character', 'illegal-escape', 'inner-quote', 'doubled-braces'],
  ...['double-encoded', 'invisible-character', 'full-width-punctuation'],
]

/** Which slips a writer makes, and at which of its chances. */
export const habits = fc.record({
  slips: fc.subarray(SLIPS, { minLength: 1, maxLength: 5 }),
  chances: fc.array(fc.boolean(), { minLength: 1, maxLength: 12 }),
})

const PYTHON = { true: 'True', false: 'False', null: 'None' }
const FULL_WIDTH = { ',': '，', ':': '：' }

/** Writes a value as JSON with slips of syntax. */
export function damage(root, { slips, chances }) {
  let turn = 0
  const makes = (slip) => slips.includes(slip) && chances[turn++ % chances.length]
  const sign = (ascii) => (makes('full-width-punctuation') ? FULL_WIDTH[ascii] : ascii)
  const gap = () => {
    if (makes('comment')) return turn % 2 ? ' /* note */ ' : ' // note\n'
    return makes('invisible-character') ? '\u00a0' : ' '
  }

  function escaped(character, open, close) {
    if (character === "'") return open === "'" || makes('illegal-escape') ? "\\'" : "'"
    if (character === '"' && (close !== '"' || makes('inner-quote'))) return '"'
    if (character < ' ' && makes('control-character')) return character
    return JSON.stringify(character).slice(1, -1)
  }

  function string(text, isKey) {
    if (makes('quote-token')) return `<|"|>${text}<|"|>`
    if (!isKey && !text.includes('`') && makes('backticks')) {
      return `\`${[...text].map((character) => escaped(character, '`', '`')).join('')}\``
    }
    const isCurly = !/[“”]/.test(text) && makes('curly-quotes')
    const [open, close] = isCurly ? '“”' : makes('single-quotes') ? "''" : '""'
    return open + [...text].map((character) => escaped(character, open, close)).join('') + close
  }

  function members(parts) {
    const comma = () => (makes('missing-comma') ? '\n' : sign(',') + gap())
    const body = parts.map((part, place) => (place > 0 ? comma() : '') + part).join('')
    return body && makes('trailing-comma') ? `${body},` : body
  }

  function write(value) {
    if (typeof value === 'string') return string(value)
    if ([true, false, null].includes(value) && makes('python-literal')) return PYTHON[value]
    if (value === null || typeof value !== 'object') return JSON.stringify(value)
    if (Array.isArray(value)) return `[${members(value.map(write))}]`
    const key = (name) => (/^[a-z_]+$/i.test(name) && makes('bare-key') ? name : string(name, true))
    const pairs = Object.entries(value).map(([k, v]) => key(k) + sign(':') + gap() + write(v))
    return slips.includes('doubled-braces') ? `{{${members(pairs)}}}` : `{${members(pairs)}}`
  }

  const text = write(root)
  return makes('double-encoded') ? JSON.stringify(text) : text
}
