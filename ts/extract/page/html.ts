/** Text as HTML that reads back as the same text. A parser would change a bare carriage return. */
export function escapeHtml(text: string): string {
  return text.replace(/[&<>"'\r\0]/g, (character) => `&#${character.charCodeAt(0)};`)
}

/** JSON for a `script` element, which `</script>` would end and `<!--` would keep from ending. */
export function scriptJson(value: unknown): string {
  return JSON.stringify(value).replaceAll('<', '\\u003c')
}

/** The start of an offline page, up to its body. The page can load nothing and send nothing. */
export function pageHead(
  title: string,
  style: string,
  { generator = 'trueshape', hasScript = true } = {},
): string {
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1, interactive-widget=resizes-content">
<meta name="generator" content="${generator}">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline';${hasScript ? " script-src 'unsafe-inline';" : ''} form-action 'none'">
<title>${escapeHtml(title)}</title>
<style>${style}</style>
</head>`
}
