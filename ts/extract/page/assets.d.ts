// The build makes this module: see `scripts/build/page-assets.mjs`.

/** `app/main.ts`, bundled. */
export const SCRIPT: string
/** `style.css`, bundled. */
export const STYLE: string
/** `theme.css`: the colours alone, for other pages. */
export const THEME: string
