/** How the core is to read a reply. */
export interface CoreSettings {
  mend: 'all' | 'syntax' | 'none'
  hitTokenLimit: boolean
  /** The rewrites of the schema to undo, as a set of bits. */
  undo: number
  maxBytes: number
  maxDepth: number
}

/** The settings as the bits that the core unpacks. */
export function flagsOf(settings: CoreSettings, secondReading = false): number {
  const mend = settings.mend === 'all' ? 0 : settings.mend === 'syntax' ? 1 : 2
  return mend | (secondReading ? 4 : 0) | (settings.hitTokenLimit ? 8 : 0) | (settings.undo << 4)
}
