// Checks a value against the reply that it came from. It shares no code or list with the reader.

const CONTROLS = { b: '\b', f: '\f', n: '\n', r: '\r', t: '\t' }
const SHOWS_TEX = /\\[([]|\\[a-z]{2,}\{|\\(times|theta|[ac-eg-mo-qsv-z][a-z]+)\b|\$[^$\s]*\\[a-z]/
const STARTS_WITH_N = /^\\n(eq?|u|eg|ot|otin|abla|mid|[lg]eq|ewline)(?![a-z.])/

/** Whether the escape that `rest` starts with is a TeX command. It errs towards yes. */
const isCommand = (rest, isTex) =>
  /^\\([bf][a-z]|times|theta)/.test(rest) ||
  (isTex && (/^\\[rt][a-z]/.test(rest) || STARTS_WITH_N.test(rest)))

/** What the text at `at` may mean, each with its width. */
function meanings(text, at, isTex) {
  if (text[at] !== '\\') return [[text[at], 1]]
  const [rest, next] = [text.slice(at, at + 24), text[at + 1]]
  if (next === '\\') {
    // Between `\begin` and `\end`, each written with one backslash, `\\` ends a row.
    const opened = text.lastIndexOf('\\begin{', at)
    const inRows = opened > text.lastIndexOf('\\end{', at) && text[opened - 1] !== '\\'
    const endsRow = /^\\\\(\s|\d|\\n)/.test(rest) && text[at - 1] !== '\\'
    if (inRows && endsRow) return [['\\\\', 2]]
    return isTex && (inRows || endsRow)
      ? [
          ['\\\\', 2],
          ['\\', 2],
        ]
      : [['\\', 2]]
  }
  if (/^\\u[\da-f]{4}/i.test(rest)) return [[JSON.parse(`"${rest.slice(0, 6)}"`), 6]]
  if (`"'/`.includes(next)) return [[next, 2]]
  return next in CONTROLS && !isCommand(rest, isTex) ? [[CONTROLS[next], 2]] : [['\\', 1]]
}

/** Whether the string that opens at `start` spells `value`, up to a closing quote. */
function spells(text, start, value) {
  const isTex = SHOWS_TEX.test(text)
  const open = [[start + 1, 0]]
  while (open.length > 0) {
    const [at, done] = open.pop()
    if (done === value.length && /^["'`”]\s*([,}"`]|\/\/|$)/.test(text.slice(at, at + 80)))
      return true
    if (at >= text.length) continue
    for (const [meaning, width] of meanings(text, at, isTex)) {
      if (value.startsWith(meaning, done)) open.push([at + width, done + meaning.length])
    }
  }
  return false
}

const skeleton = (text) => text.replace(/[\s"'\\]/g, '').toLowerCase()

/**
 * Whether each string of `value` is one that `text` gives for its key: whole, with no TeX command
 * eaten, no backslash lost and none added. What had no quotes need only keep its characters.
 */
export function isFaithful(text, value) {
  return Object.entries(value).every(([key, string]) =>
    [...text.matchAll(new RegExp(`${key}["'”]?\\s*:\\s*`, 'gi'))].some((match) => {
      const start = match.index + match[0].length
      if (`"'\`“`.includes(text[start])) return spells(text, start, string)
      return skeleton(text.slice(start)).startsWith(skeleton(string))
    }),
  )
}
