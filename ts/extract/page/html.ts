import type { Path } from '../../data/issue.js'

/** Text as HTML that reads back as the same text. A parser would change a bare carriage return. */
export function escapeHtml(text: string): string {
  return text.replace(/[&<>"'\r\0]/g, (character) => `&#${character.charCodeAt(0)};`)
}

/** A count with its noun: "1 value", "1,200 values". */
export function counted(count: number, noun: string): string {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`
}

/** A path as a person reads it, who counts items from one: "rows › #3". */
export function pathLabel(path: Path): string {
  return path.map((key) => (typeof key === 'number' ? `#${key + 1}` : key)).join(' › ')
}
