// The interval of a mean of paired differences, by Hartigan's subsample method. If two variants are
// equal, each case's difference is as likely to have either sign. The means of the subsets of the
// cases then cut the line into pieces that are equally likely to hold the true difference. That is
// exact for any number of cases and any shape of scores, which neither a t interval nor a bootstrap is.

/** Up to this many cases every subset is taken, and beyond it as many as these have, at random. */
const MAX_EXACT = 12

/** The fewest cases that can show a difference, when `risk` is the allowed chance of a false one. */
export function fewestCases(risk: number): number {
  return Math.ceil(Math.log2(2 / risk))
}

/** The range in which the true mean of some differences of scores lies, but for a chance of `risk`. */
export function intervalOf(differences: readonly number[], risk: number): [number, number] {
  // Sorted, so that the order of the cases does not count.
  const values = Float64Array.from(differences).sort()
  const isExact = values.length <= MAX_EXACT
  const pieces = 2 ** Math.min(values.length, MAX_EXACT)
  const outside = Math.floor((pieces * risk) / 2)
  if (outside === 0) return [-1, 1]
  const randomBits = generator()
  const means = new Float64Array(pieces - 1)
  for (let subset = 1; subset < pieces; ) {
    let [sum, size, bits] = [0, 0, subset]
    for (let at = 0; at < values.length; at++) {
      if (!isExact && at % 32 === 0) bits = randomBits()
      const isIn = (bits >>> (at % 32)) & 1
      sum += isIn * (values[at] as number)
      size += isIn
    }
    if (size > 0) means[subset++ - 1] = sum / size
  }
  means.sort()
  return [rounded(means[outside - 1] as number), rounded(means[means.length - outside] as number)]
}

/** Without it, 0.1 + 0.2 - 0.3 would be a difference above zero. */
export function rounded(score: number): number {
  return Math.round(score * 1e12) / 1e12 + 0
}

/** Mulberry32 from a fixed seed, so that the same runs give the same interval. */
function generator(): () => number {
  let state = 1
  return () => {
    state = (state + 0x6d2b79f5) | 0
    let bits = Math.imul(state ^ (state >>> 15), state | 1)
    bits ^= bits + Math.imul(bits ^ (bits >>> 7), bits | 61)
    return bits ^ (bits >>> 14)
  }
}
