// Gives each asker at most one of its offers, so that the gains add up to the most. This is the
// Hungarian method: an asker may take a place whose holder moves on to another.

/** The steps that a search may take. What one leaves is the next one's, so small jobs are exact. */
const STEPS_FOR_ANY_JOB = 1_000_000
const STEPS_PER_ASKER = 200

export interface PlaceOffer {
  /** The index of a place. */
  to: number
  gain: number
}

/** An asker takes an offer, after the move that took its own place. */
interface Move {
  asker: number
  offer: PlaceOffer
  cost: number
  previous: Move | undefined
}

/** For each asker, the offer that it takes. `room` says how many askers each place holds. */
export function assign<Taken extends PlaceOffer>(
  offers: Taken[][],
  room: number[],
): (Taken | undefined)[] {
  const taken: (PlaceOffer | undefined)[] = offers.map(() => undefined)
  const places = room.map((size) => ({ size, price: 0, holders: new Set<number>() }))
  const placeOf = (offer: PlaceOffer) => places[offer.to] as (typeof places)[number]
  let steps = STEPS_FOR_ANY_JOB

  const give = (asker: number, offer: PlaceOffer | undefined) => {
    const old = taken[asker]
    if (old) placeOf(old).holders.delete(asker)
    if (offer) placeOf(offer).holders.add(asker)
    taken[asker] = offer
  }

  for (const newcomer of offers.keys()) {
    steps += STEPS_PER_ASKER
    // A chain of moves ends at a free place, or with a holder who is left without one.
    let best: { cost: number; move?: Move; displaced?: number } = { cost: 0 }
    const open: Move[] = []
    const reached = new Map<number, Move>()
    const addMoves = (asker: number, costSoFar: number, previous?: Move) => {
      for (const offer of offers[asker] as PlaceOffer[]) {
        steps--
        const { size, price, holders } = placeOf(offer)
        const cost = costSoFar + price - offer.gain
        if (cost >= best.cost || reached.has(offer.to)) continue
        const move = { asker, offer, cost, previous }
        if (holders.size < size) best = { cost, move }
        else open.push(move)
      }
    }

    addMoves(newcomer, 0)
    let move = takeCheapest(open)
    for (; move && move.cost < best.cost && steps > 0; move = takeCheapest(open)) {
      steps -= open.length
      if (reached.has(move.offer.to)) continue
      reached.set(move.offer.to, move)
      const { price, holders } = placeOf(move.offer)
      for (const holder of holders) {
        const cost = move.cost + (taken[holder] as PlaceOffer).gain - price
        if (cost < best.cost) best = { cost, move, displaced: holder }
        addMoves(holder, cost, move)
        if (steps <= 0) break
      }
    }

    const limit = Math.min(best.cost, move?.cost ?? 0)
    for (const { offer, cost } of reached.values()) {
      placeOf(offer).price += Math.max(limit - cost, 0)
    }
    if (best.displaced !== undefined) give(best.displaced, undefined)
    for (let made = best.move; made; made = made.previous) give(made.asker, made.offer)
  }
  return taken as (Taken | undefined)[]
}

function takeCheapest(moves: Move[]): Move | undefined {
  let cheapest = 0
  for (let at = 1; at < moves.length; at++) {
    if ((moves[at] as Move).cost < (moves[cheapest] as Move).cost) cheapest = at
  }
  return moves.splice(cheapest, 1)[0]
}
