/** A score out of 100, to one decimal. Only a score of exactly 0 or 1 reads as `0.0` or `100.0`. */
export function points(score: number): string {
  const size = Math.abs(score) * 100
  const shown = size === 0 || size >= 100 ? size : Math.min(Math.max(size, 0.1), 99.9)
  return `${score < 0 ? '-' : ''}${shown.toFixed(1)}`
}
