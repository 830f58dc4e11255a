// Small pieces that several sections of the report are made of.
import { button, type DomChild, element } from '../../../extract/page/app/dom.js'

/** Words of a user or a model, which may run right to left. */
export function words(text: string, className = ''): HTMLElement {
  return element('bdi', { className }, text)
}

/** A name for a narrow cell, which may wrap after a slash or a dot. */
export function wrappingName(name: string, className = ''): HTMLElement {
  const pieces = name.split(/(?<=[/.])/).flatMap((piece) => [piece, element('wbr')])
  return element('bdi', { className }, ...pieces.slice(0, -1))
}

/** A bar that is as long as a score. */
export function meter(score: number): HTMLElement {
  const bar = element('span', { className: 'meter' })
  bar.style.setProperty('--share', String(score))
  return bar
}

/** A table with a column for each variant, and the body that its rows go in. */
export function variantTable(
  corner: string,
  names: string[],
): [table: HTMLElement, body: HTMLElement] {
  const heads = [corner, ...names].map((name) =>
    element('th', { scope: 'col' }, wrappingName(name)),
  )
  const body = element('tbody')
  const table = element('table', {}, element('thead', {}, element('tr', {}, ...heads)), body)
  table.style.setProperty('--columns', String(names.length))
  return [element('div', { className: 'scroller', tabIndex: 0 }, table), body]
}

export function tableRow(head: DomChild, cells: DomChild[], className = ''): HTMLElement {
  const data = cells.map((cell) => element('td', {}, cell))
  return element('tr', { className }, element('th', { scope: 'row' }, head), ...data)
}

/** Draws the first items, and gives a button for more, so that thousands cost no time. */
export function inSteps<Item>(
  parent: HTMLElement,
  items: readonly Item[],
  first: number,
  draw: (item: Item, at: number) => Node,
): HTMLElement {
  let shown = 0
  const showUpTo = (count: number) => {
    for (; shown < Math.min(count, items.length); shown++)
      parent.append(draw(items[shown] as Item, shown))
    more.hidden = shown === items.length
    more.textContent = `Show more (${(items.length - shown).toLocaleString('en')} left)`
  }
  const more = button('', () => showUpTo(shown + 200), 'more')
  showUpTo(first)
  return more
}
