import { counted } from '../data/wording.js'
import { note, showStatus } from './terminal.js'

const BAR_WIDTH = 24
const NO_VIEW: ProgressView = { update() {}, close() {} }

/** How many parts or documents are finished, and what they cost. */
interface WorkDone {
  done: number
  total: number
  usage: { totalTokens: number }
}

/** Shows on stderr how far an extraction has come. */
interface ProgressView {
  update(progress: WorkDone): void
  /** Leaves the line free for what is printed next. */
  close(): void
}

/** A bar on a terminal, and a line for each finished part, or other `noun`, elsewhere. */
export function partsView(quiet = false, noun = 'part'): ProgressView {
  if (quiet) return NO_VIEW
  if (hasTerminal()) return bar(noun)
  return { update: (progress) => note(progressText(progress, noun)), close() {} }
}

/** A bar on a terminal. Elsewhere, the line that each document gets is progress enough. */
export function documentsView(quiet = false): ProgressView {
  return !quiet && hasTerminal() ? bar('document') : NO_VIEW
}

function hasTerminal(): boolean {
  return process.stderr.isTTY && process.env.TERM !== 'dumb'
}

function bar(noun: string): ProgressView {
  const startedAt = performance.now()
  let first: WorkDone | undefined
  let latest: WorkDone | undefined
  let endsAt: number | undefined

  function draw() {
    if (!latest) return
    const now = performance.now()
    const left = endsAt !== undefined && endsAt > now ? `, about ${clock(endsAt - now)} left` : ''
    const text = `${progressText(latest, noun)}, ${clock(now - startedAt)}${left}`
    // A line that wraps cannot be drawn over.
    const room = (process.stderr.columns || 80) - 1
    const width = Math.min(BAR_WIDTH, Math.floor(room / 4))
    const filled = Math.floor((width * latest.done) / Math.max(latest.total, 1))
    const line = `${'█'.repeat(filled).padEnd(width, '░')} ${text}`
    showStatus(line.slice(0, room))
  }

  // A part can take minutes, and a running clock shows that nothing hangs.
  const timer = setInterval(draw, 1000).unref()
  return {
    update(progress) {
      first ??= progress
      latest = progress
      // Parts from a checkpoint took no time now, so they say nothing of the pace.
      const share = (progress.done - first.done) / (progress.total - first.done)
      if (share > 0) endsAt = startedAt + (performance.now() - startedAt) / share
      draw()
    },
    close() {
      clearInterval(timer)
      showStatus('')
      latest = undefined
    },
  }
}

function progressText({ done, total, usage }: WorkDone, noun: string): string {
  const tokens = usage.totalTokens > 0 ? `, ${counted(usage.totalTokens, 'token')}` : ''
  return `${done.toLocaleString('en')} of ${counted(total, noun)}${tokens}`
}

/** A duration as minutes and seconds. */
export function clock(ms: number): string {
  const seconds = Math.round(ms / 1000)
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')}`
}
