// The transforms and the lines in which a file gives its drawing.
import type { Rectangle } from '../layout/word.js'

export type Matrix = readonly [a: number, b: number, c: number, d: number, x: number, y: number]

export type Stroke = [x: number, y: number, toX: number, toY: number]

/** A curve is taken for this many straight lines. */
const CHORDS = 12

export const IDENTITY: Matrix = [1, 0, 0, 1, 0, 0]

export function product([a, b, c, d, x, y]: Matrix, m: Matrix): Matrix {
  return [
    a * m[0] + b * m[2],
    a * m[1] + b * m[3],
    c * m[0] + d * m[2],
    c * m[1] + d * m[3],
    x * m[0] + y * m[2] + m[4],
    x * m[1] + y * m[3] + m[5],
  ]
}

export function moved([x, y, toX, toY]: Stroke, [a, b, c, d, right, up]: Matrix): Stroke {
  return [
    x * a + y * c + right,
    x * b + y * d + up,
    toX * a + toY * c + right,
    toX * b + toY * d + up,
  ]
}

/** The box around the unit square, once it is moved. */
export function boxOf([a, b, c, d, x, y]: Matrix): Rectangle {
  return {
    x: x + Math.min(a, 0) + Math.min(c, 0),
    y: y + Math.min(b, 0) + Math.min(d, 0),
    width: Math.abs(a) + Math.abs(c),
    height: Math.abs(b) + Math.abs(d),
  }
}

/** The lines along a Bézier curve, from the x and y of its four points. */
export function chordsOf(points: readonly number[]): Stroke[] {
  const at = (step: number, axis: number) => {
    const [gone, left] = [step / CHORDS, 1 - step / CHORDS]
    const of = (point: number) => points[2 * point + axis] ?? 0
    return left ** 3 * of(0) + 3 * left * gone * (left * of(1) + gone * of(2)) + gone ** 3 * of(3)
  }
  return Array.from({ length: CHORDS }, (_, n) => [at(n, 0), at(n, 1), at(n + 1, 0), at(n + 1, 1)])
}
