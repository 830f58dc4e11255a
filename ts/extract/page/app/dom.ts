/** An element of the page's fixed parts. */
export function byId<Kind extends HTMLElement = HTMLButtonElement>(id: string): Kind {
  return document.getElementById(id) as Kind
}

export type DomChild = Node | string | false | undefined

/** A new element. Strings become text, never markup. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: DomChild[]
): HTMLElementTagNameMap[Tag] {
  return filled(Object.assign(document.createElement(tag), properties), children)
}

/** Gives an element these children in place of its own. */
export function filled<Kind extends Element>(parent: Kind, children: Iterable<DomChild>): Kind {
  const fragment = new DocumentFragment()
  for (const child of children) if (child) fragment.append(child)
  parent.replaceChildren(fragment)
  return parent
}

export function svgElement(tag: string, attributes: Record<string, string | number>): SVGElement {
  const made = document.createElementNS('http://www.w3.org/2000/svg', tag)
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value))
  return made
}

export function button(text: string, onclick: () => void, className = ''): HTMLButtonElement {
  return element('button', { type: 'button', className, onclick }, text)
}
