// Everything is drawn with these. Strings become text nodes, so pasted text is never markup, and
// a long one is cut to an excerpt.
import { characters, excerpt, MAX_DRAWN } from './excerpt.js'

const TOKEN = /("(?:[^"\\]|\\.)*":?|-?\d[\d.e+-]*|true|false|null)/

export const byId = (id) => document.getElementById(id)

/** The value of the checked radio button in a group. */
export const chosen = (id) => byId(id).querySelector(':checked').value

/** Checks the radio button of a group that has this value, if one has. */
export function choose(id, value) {
  for (const radio of byId(id).elements) if (radio.value === value) radio.checked = true
}

export function element(tag, attributes, children = []) {
  const node = document.createElement(tag)
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value)
  for (const child of [children].flat()) {
    if (child) node.append(typeof child === 'string' ? excerpt(child) : child)
  }
  return node
}

export const section = (title, ...children) =>
  element('section', { 'aria-label': title }, [element('h2', {}, title), ...children])

/** A section whose button copies all of `text`, however little of it `block` draws. */
export function copyable(title, text, block = element('pre', {}, text)) {
  const button = element('button', { type: 'button', class: 'link copy' }, 'Copy')
  if (text.length > MAX_DRAWN) button.textContent = `Copy all ${characters(text.length)}`
  button.onclick = async () => {
    try {
      await navigator.clipboard.writeText(text)
      button.textContent = 'Copied'
    } catch {
      button.textContent = 'The browser refused to copy'
    }
  }
  return section(title, button, block)
}

export const jsonSection = (title, value) => copyable(title, jsonText(value), jsonBlock(value))

const jsonText = (value) => JSON.stringify(value, null, 2) ?? ''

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

/** A value as indented, coloured JSON, or as a plain excerpt if it is longer than `limit`. */
export function jsonBlock(value, limit = MAX_DRAWN) {
  const text = jsonText(value)
  if (text.length > limit) return element('pre', {}, excerpt(text, limit))
  const pieces = text.split(TOKEN).map((piece, index) => {
    if (index % 2 === 0) return piece
    const kind = piece.endsWith(':') ? 'key' : piece.startsWith('"') ? 'string' : 'literal'
    return element('span', { class: kind }, piece)
  })
  return element('pre', {}, pieces)
}
