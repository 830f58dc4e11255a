// A cut answer and the continuations that carry it on.

import type { Fix } from '../data/fix.js'
import type { Path } from '../data/issue.js'
import { type Joined, joinPieces, type Piece, type Unmerged } from '../wasm/merge.js'

/** A piece with its fixes, whose paths lead into the whole answer. */
export interface MendedPiece extends Piece {
  fixes: Fix[]
}

/** What is kept of a cut answer. It is plain data. */
export interface Kept {
  /** What each reply held. They are joined once, when the last has come. */
  pieces: MendedPiece[]
  /** The end of the answer so far: all that a reply of up to `reach` characters can repeat. */
  recent: Piece
  reach: number
  /** The way to the cut. In the innermost list, the last step is the number of finished items. */
  cut: Path
  /** The JSON that the next reply is to start with. There is none if the cut is in no list. */
  opening: string | null
}

/** Joins a reply to the end of what is kept, at a cost that does not grow with the answer. */
export function meet(
  kept: Kept | undefined,
  piece: Piece,
): (Joined & { reach: number }) | Unmerged {
  const { length } = piece.json
  const earlier = !kept ? [] : length <= kept.reach ? [kept.recent] : kept.pieces
  const reach = Math.max(kept?.reach ?? 0, 2 * length)
  return { ...joinPieces([...earlier, piece], reach), reach }
}

/** What is kept once a reply has been added. */
export function keep(kept: Kept | undefined, piece: MendedPiece): Kept | Unmerged {
  const joined = meet(kept, piece)
  if ('reason' in joined) return joined
  const { json, repeated, reach, opening } = joined
  const place = (path: Path) => placeOf(path, kept?.cut ?? [], repeated)
  const fixes = piece.fixes.flatMap((fix) => {
    const { path, isRepeated } = place(fix.path)
    return isRepeated ? [] : { ...fix, path }
  })
  const { depth, promisesMore } = piece
  return {
    pieces: [...(kept?.pieces ?? []), { ...piece, fixes }],
    recent: { json, depth, promisesMore },
    reach,
    cut: place(joined.cut).path,
    opening,
  }
}

/** All the pieces as one. This checks each against the whole answer, and not only its end. */
export function wholeOf(pieces: readonly MendedPiece[]): MendedPiece | Unmerged {
  const joined = joinPieces(pieces)
  if ('reason' in joined) return joined
  const fixes = pieces.flatMap((piece) => piece.fixes)
  return { ...(pieces.at(-1) as Piece), json: joined.json, fixes }
}

/** Where a path in a continuation leads in the answer, and whether that part was there already. */
export function placeOf(
  own: Readonly<Path>,
  cut: Readonly<Path>,
  repeated: Joined['repeated'],
): { path: Path; isRepeated: boolean } {
  const path = [...own]
  for (const [depth, again] of repeated.slice(0, path.length).entries()) {
    const step = own[depth]
    if (typeof again === 'number') {
      path[depth] = (cut[depth] as number) + (step as number) - again
      if (step !== again) return { path, isRepeated: (step as number) < again }
    } else if (step !== cut[depth]) {
      return { path, isRepeated: again.includes(step as string) }
    }
  }
  return { path, isRepeated: false }
}
