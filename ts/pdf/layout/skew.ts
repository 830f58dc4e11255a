import { median, sum, type Word } from './word.js'

/** A sheet goes through a scanner up to about two degrees askew. */
const MAX_SLOPE = 0.036
const STEP = 0.002

/** Moves the words of a scan up or down by the slope at which most of them fall into lines. */
export function straighten(words: readonly Word[]): void {
  const band = median(words.map(({ size }) => size)) / 2
  const heightAt = ({ left, right, middle }: Word, slope: number) =>
    middle - (slope * (left + right)) / 2
  const levelPairsAt = (slope: number) => {
    const heights = words.map((word) => heightAt(word, slope)).sort((a, b) => a - b)
    // A pair counts for more the more exactly level it is.
    return sum([band, band / 2, band / 4], (within) => {
      let first = 0
      return sum([...heights.entries()], ([index, height]) => {
        while (height - (heights[first] as number) > within) first++
        return index - first
      })
    })
  }
  // A few words line up by chance at some slope, so it must do clearly better than none.
  let best = { slope: 0, pairs: 1.15 * levelPairsAt(0) + 15 }
  for (let slope = -MAX_SLOPE; slope <= MAX_SLOPE; slope += STEP) {
    const pairs = levelPairsAt(slope)
    if (pairs > best.pairs) best = { slope, pairs }
  }
  for (const word of words) word.middle = heightAt(word, best.slope)
}
