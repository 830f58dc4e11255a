import type { Path } from './issue.js'

/** The kinds of change that mending can make. */
export type FixKind =
  | 'trailing-comma'
  | 'missing-comma'
  | 'comment'
  | 'single-quotes'
  | 'curly-quotes'
  | 'bare-key'
  | 'python-literal'
  | 'control-character'
  | 'illegal-escape'
  | 'inner-quote'
  | 'doubled-braces'
  | 'double-encoded'
  | 'invisible-character'
  | 'full-width-punctuation'
  | 'tex-command'
  | 'backticks'
  | 'quote-token'
  | 'bare-word'
  | 'number-in-string'
  | 'boolean-in-string'
  | 'json-in-string'
  | 'enum-case'
  | 'key-spelling'
  | 'null-optional'
  | 'wrapper'
  | 'single-item'
  | 'number-for-string'
  | 'grouped-digits'
  | 'null-in-string'
  | 'empty-optional'
  | 'items-in-a-row'
  | 'item-removed'
  | 'call-in-text'
  | 'tool-name'

/** One change that was made to a reply. */
export interface Fix {
  kind: FixKind
  /** Where in the mended value the change is. */
  readonly path: Path
  /** The text that was changed, as `[start, end)` in the reply's string offsets. */
  span: [start: number, end: number]
  /** In an answer made of several replies, the place in `steps` of the one that `span` lies in. */
  step?: number
}
