import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { REPLIES } from './awkward-replies.mjs'
import { probe } from './probe.mjs'

/** Reads a reply in a fresh process. It travels as a file, since making it would raise the peak. */
export function peakMemory(side, kind, bytes) {
  const folder = mkdtempSync(join(tmpdir(), 'trueshape-bench-'))
  try {
    const file = join(folder, 'reply.txt')
    writeFileSync(file, REPLIES[kind][1](bytes))
    return probe('peak-memory', side, kind, file)
  } finally {
    rmSync(folder, { recursive: true })
  }
}
