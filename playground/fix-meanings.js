/**
 * What each kind of fix did, in a visitor's words. A test holds it to the `FixKind` type.
 *
 * @satisfies {Record<import('trueshape').FixKind, string>}
 */
export const FIX_MEANINGS = {
  'trailing-comma': 'Dropped a comma that nothing follows',
  'missing-comma': 'Added the comma between two items',
  comment: 'Dropped a comment',
  'single-quotes': 'Read single quotes as double ones',
  'curly-quotes': 'Read curly quotes as straight ones',
  'bare-key': 'Put quotes around a key',
  'python-literal': "Read Python's word as JSON's",
  'control-character': 'Escaped a raw line break or control character',
  'illegal-escape': 'Mended a backslash that JSON does not allow',
  'inner-quote': 'Kept a quotation mark as part of the text',
  'doubled-braces': "Read a template's doubled braces as single ones",
  'double-encoded': 'Unpacked an answer that came as a string',
  'invisible-character': 'Dropped an invisible character outside the strings',
  'full-width-punctuation': 'Read full-width punctuation as ASCII',
  'number-in-string': 'Read quoted digits as a number',
  'boolean-in-string': 'Read a quoted word as a boolean',
  'json-in-string': 'Unpacked JSON that came as a string',
  'enum-case': 'Spelt the value as its enum does',
  'key-spelling': 'Spelt the key as the schema does',
  'null-optional': 'Left out an optional field that was null',
  wrapper: 'Took the answer out of its wrapper',
  'call-in-text': 'Read markup in the text as a tool call',
  'tool-name': "Spelt the tool's name as it was offered",
  'single-item': 'Made a list of a single item',
  'number-for-string': 'Put quotes around a number, as it was written',
  'grouped-digits': 'Dropped the marks between thousands',
  'null-in-string': 'Read the quoted word as null',
  'empty-optional': 'Left out an optional field that was empty',
  'items-in-a-row': 'Made a list of items that stood in a row',
}
