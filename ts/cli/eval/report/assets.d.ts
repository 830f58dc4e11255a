// The build makes this module: see `scripts/build/page-assets.mjs`.

/** `app.ts`, bundled. */
export const REPORT_SCRIPT: string
/** `style.css`, bundled. */
export const REPORT_STYLE: string
