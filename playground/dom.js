// Everything is drawn with these. Strings become text nodes, so pasted text is never markup.

/** Past this, JSON is shown without colours, which would take a node for each token. */
const MAX_COLOURED_LENGTH = 50_000
const TOKEN = /("(?:[^"\\]|\\.)*":?|-?\d[\d.e+-]*|true|false|null)/

export const byId = (id) => document.getElementById(id)

/** The value of the checked radio button in a group. */
export const chosen = (id) => byId(id).querySelector(':checked').value

export function element(tag, attributes, children = []) {
  const node = document.createElement(tag)
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value)
  for (const child of [children].flat()) if (child) node.append(child)
  return node
}

export const section = (title, ...children) =>
  element('section', { 'aria-label': title }, [element('h2', {}, title), ...children])

export const columns = (...children) => element('div', { class: 'columns' }, children)

export const quiet = (text) => element('p', { class: 'quiet' }, text)

export const notice = (tone, title, detail) =>
  element('p', { class: 'notice', 'data-tone': tone }, [element('strong', {}, title), detail])

export const rows = (items) =>
  element(
    'ul',
    { class: 'rows' },
    items.map((item) => element('li', {}, item)),
  )

export const count = (number, one, many) => `${number} ${number === 1 ? one : many}`

/** A value as indented, coloured JSON. */
export function jsonBlock(value) {
  const text = JSON.stringify(value, null, 2) ?? ''
  if (text.length > MAX_COLOURED_LENGTH) return element('pre', {}, text)
  const pieces = text.split(TOKEN).map((piece, index) => {
    if (index % 2 === 0) return piece
    const kind = piece.endsWith(':') ? 'key' : piece.startsWith('"') ? 'string' : 'literal'
    return element('span', { class: kind }, piece)
  })
  return element('pre', {}, pieces)
}
