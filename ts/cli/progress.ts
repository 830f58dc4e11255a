import type { ExtractProgress } from 'trueshape/extract'
import { counted, note } from './terminal.js'

const BAR_WIDTH = 24
const CLEAR_LINE = '\r\x1b[K'

/** Shows on stderr how far an extraction has come. */
interface ProgressView {
  update(progress: ExtractProgress): void
  /** Leaves the line free for what is printed next. */
  close(): void
}

/** A bar on a terminal, and a line for each finished part elsewhere. */
export function progressView(quiet = false): ProgressView {
  if (quiet) return { update() {}, close() {} }
  if (process.stderr.isTTY && process.env.TERM !== 'dumb') return bar()
  return { update: (progress) => note(progressText(progress)), close() {} }
}

function bar(): ProgressView {
  const startedAt = performance.now()
  let first: ExtractProgress | undefined
  let latest: ExtractProgress | undefined
  let endsAt: number | undefined

  function draw() {
    if (!latest) return
    const now = performance.now()
    const left = endsAt !== undefined && endsAt > now ? `, about ${clock(endsAt - now)} left` : ''
    const text = `${progressText(latest)}, ${clock(now - startedAt)}${left}`
    // A line that wraps cannot be drawn over.
    const room = (process.stderr.columns || 80) - 1
    const width = Math.min(BAR_WIDTH, Math.floor(room / 4))
    const filled = Math.floor((width * latest.done) / Math.max(latest.total, 1))
    const line = `${'█'.repeat(filled).padEnd(width, '░')} ${text}`
    process.stderr.write(CLEAR_LINE + line.slice(0, room))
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
      if (latest) process.stderr.write(CLEAR_LINE)
      latest = undefined
    },
  }
}

function progressText({ done, total, usage }: ExtractProgress): string {
  const tokens = usage.totalTokens > 0 ? `, ${counted(usage.totalTokens, 'token')}` : ''
  return `${done.toLocaleString('en')} of ${counted(total, 'part')}${tokens}`
}

function clock(ms: number): string {
  const seconds = Math.round(ms / 1000)
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')}`
}
