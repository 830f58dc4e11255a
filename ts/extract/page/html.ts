/** Text as HTML that reads back as the same text. A parser would change a bare carriage return. */
export function escapeHtml(text: string): string {
  return text.replace(/[&<>"'\r\0]/g, (character) => `&#${character.charCodeAt(0)};`)
}

/** JSON for a `script` element, which `</script>` would end and `<!--` would keep from ending. */
export function scriptJson(value: unknown): string {
  return JSON.stringify(value).replaceAll('<', '\\u003c')
}
