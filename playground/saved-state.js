// The visitor's work, kept for this tab alone, so that it outlasts Reload and Back.
const KEY = 'trueshape-playground'

/** What was last saved, or undefined. */
export function loadState() {
  try {
    return JSON.parse(sessionStorage.getItem(KEY)) ?? undefined
  } catch {
    // The browser may block storage.
    return undefined
  }
}

export function saveState(state) {
  try {
    // If the new state is past the quota, an older one must not come back in its place.
    sessionStorage.removeItem(KEY)
    sessionStorage.setItem(KEY, JSON.stringify(state))
  } catch {
    // The page works without it.
  }
}
