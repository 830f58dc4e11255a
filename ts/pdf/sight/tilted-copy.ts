// The library drops one of two level texts that overlap. It leaves tilted text alone, so a copy of the
// file is tilted. The copy is also enlarged, which makes the library give each word by itself.
import { contentsOf, listOf, type PdfObjects, PdfUpdate, withAncestors } from '../objects.js'

/** The copy's pages are turned anticlockwise about their middles by this many degrees, and enlarged by this factor. */
export const TILT = 3
export const ZOOM = 10

/** It has room for any page, wherever the tilt moves it. */
const BOX = `[${[-1, -1, 1, 1].map((side) => side * ZOOM * 5000).join(' ')}]`

/** The file with an update at its end that tilts each page. */
export function tiltedCopyOf(
  bytes: Uint8Array,
  password: string | undefined,
): Uint8Array | undefined {
  const update = new PdfUpdate(bytes, password)
  const { objects } = update
  const [cos, sin] = [Math.cos, Math.sin].map((of) => ZOOM * of((TILT * Math.PI) / 180))
  for (const [number, { body }] of objects) {
    const contents = contentsOf(body, objects)
    if (!contents) continue
    const [x, y] = middleOf(body, objects).map((length) => (-length).toFixed(3))
    const tilt = `${cos} ${sin} -${sin} ${cos} 0 0 cm 1 0 0 1 ${x} ${y} cm`
    const first = update.addStream(new TextEncoder().encode(tilt))
    update.change(number, `/Contents [${first} ${contents}] /MediaBox ${BOX} /CropBox ${BOX}`)
  }
  return update.copy()
}

/** The middle of what a page displays, which is where its two boxes overlap. It may inherit them. */
export function middleOf(page: string, objects: PdfObjects): number[] {
  const line = withAncestors(page, objects)
  const boxes = ['MediaBox', 'CropBox'].flatMap((key) => {
    const box = line.map((body) => listOf(key, body, objects)).find(Boolean)
    return box ? [box.trim().split(/\s+/).map(Number)] : []
  })
  return [0, 1].map((axis) => {
    const sides = boxes.map((box) => [box[axis] ?? 0, box[axis + 2] ?? 0])
    const low = Math.max(...sides.map((pair) => Math.min(...pair)))
    return (low + Math.min(...sides.map((pair) => Math.max(...pair)))) / 2 || 0
  })
}
