import { type DomChild, element } from '../../../extract/page/app/dom.js'

/** What the reader has narrowed the report to. It lives in the address, so Back and links work. */
export interface ReportChoice {
  variant?: string | undefined
  field?: string | undefined
  document?: string | undefined
  /** The id of the section to bring into view. */
  at?: string | undefined
}

export function currentChoice(): ReportChoice {
  return Object.fromEntries(new URLSearchParams(location.hash.slice(1)))
}

export function linkTo(choice: ReportChoice, ...children: DomChild[]): HTMLAnchorElement {
  const given = Object.entries(choice).filter(([, value]) => value !== undefined)
  return element('a', { href: `#${new URLSearchParams(given)}` }, ...children)
}
