import { findProgram } from '../lib/commands.mjs'

/** The path of Chromium or Chrome: `CHROMIUM_PATH`, or the first found on PATH. */
export function findChromium() {
  const names = ['chromium', 'chromium-browser', 'google-chrome']
  return process.env.CHROMIUM_PATH || names.map(findProgram).find(Boolean)
}
