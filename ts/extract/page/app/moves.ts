// The ways from what is chosen to something else.

import type { Desk } from './desk.js'

/** Goes to the next line that holds a value. A head counts only if it has no values under it. */
export function stepValue(desk: Desk, step: 1 | -1, from = desk.values.index): void {
  const { lines } = desk.values
  for (let at = from < 0 ? 0 : from + step; lines[at]; at += from < 0 ? 1 : step) {
    const [line, next] = [lines[at], lines[at + 1]]
    if (line && (!line.isHead || !next || next.isHead)) {
      desk.choose(line.id)
      return
    }
  }
}

export function stepPlace(desk: Desk, step: 1 | -1): void {
  if (desk.chosen) desk.choose(desk.chosen.owner, desk.chosen.place + step)
}

/** Goes through the marked text in the source's order, from the top of the view if it has moved. */
export function stepSpot(desk: Desk, step: 1 | -1): void {
  const { findings, places, chosen } = desk
  const visible = desk.source.visibleSpots()
  const span = places[chosen?.place ?? 0]
  const current = visible.find((spot) => span && spot === findings.spotAt(span))
  const next = current ? findings.spots[findings.spots.indexOf(current) + step] : visible[0]
  const spot = current ? next : (next ?? findings.spots[0])
  if (spot) desk.chooseAt([spot])
}

/** Goes to the next question, or with `isOpenOnly` to the next that is open. */
export function stepQuestion(desk: Desk, step: 1 | -1, isOpenOnly: boolean): void {
  const { questions } = desk.findings
  const inOrder = step === 1 ? questions : questions.toReversed()
  const at = desk.question ? inOrder.indexOf(desk.question) + 1 : 0
  const ahead = [...inOrder.slice(at), ...inOrder.slice(0, at)]
  const next = ahead.find((question) => !isOpenOnly || desk.standing.open.has(question))
  if (next) desk.choose(next)
}

export function goToNextMissing(desk: Desk): void {
  const { missing } = desk.standing
  const from = desk.node?.id ?? -1
  const next = missing.find(({ id }) => id > from) ?? missing[0]
  if (next) desk.choose(next.id)
}
