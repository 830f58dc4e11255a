/** What a block of Claude's reply is, as far as a fallback goes. */
export interface BlockRole {
  /** `private` is thinking, or a call of one of our tools. */
  is: 'marker' | 'private' | 'server-call' | 'server-result' | 'other'
  /** Pairs a call that the server ran with its result. */
  id?: unknown
}

/**
 * When one Claude model declines part-way, the server can hand the turn to another, and marks the
 * place. Text goes on across that marker. The first model's thinking and calls are void, and the
 * API refuses them in a history.
 */
export function afterFallback<Block>(
  blocks: Block[],
  roleOf: (block: Block) => BlockRole,
): Block[] {
  const roles = blocks.map(roleOf)
  const marker = roles.findLastIndex(({ is }) => is === 'marker')
  const answered = new Set(roles.filter(({ is }) => is === 'server-result').map(({ id }) => id))
  const isVoid = roles.map(
    ({ is, id }, at) =>
      at < marker && (is === 'private' || (is === 'server-call' && !answered.has(id))),
  )
  return blocks.filter((_, at) => !isVoid[at])
}
