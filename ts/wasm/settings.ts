/** How the core is to read a reply. */
export interface CoreSettings {
  mend: 'all' | 'syntax' | 'none'
  hitTokenLimit: boolean
  maxBytes: number
  maxDepth: number
}

/** The number by which the core knows each `mend`. */
export const MEND_NUMBERS = { all: 0, syntax: 1, none: 2 } as const
