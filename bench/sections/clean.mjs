import { timeCleanReply } from '../lib/clean-replies.mjs'
import { STYLES } from '../lib/records.mjs'
import { atMost, duration, printTable, RATIO_COLUMNS, size } from '../lib/report.mjs'

export async function run() {
  const cases = STYLES.flatMap((style) => [
    { bytes: 200, style, fenced: false },
    ...[1e4, 1e5, 1e6].flatMap((bytes) =>
      [false, true].map((fenced) => ({ bytes, style, fenced })),
    ),
  ])
  await printCleanReplies('Clean replies', cases, timeCleanReply, 1.3)
}

/**
 * Times each case with `time`, which may run it elsewhere, and prints the table. `compactLimit` is the
 * target for compact ASCII.
 */
export async function printCleanReplies(title, cases, time, compactLimit = 1.5) {
  const rows = []
  for (const { bytes, style, fenced } of cases) {
    const { ours, theirs } = await time({ bytes, style, fenced })
    const limit = bytes === 200 ? 3 : style.ascii && !style.indented ? compactLimit : 2
    const name = `${size(bytes)}, ${style.name}${fenced ? ', fenced' : ''}`
    rows.push([name, duration(ours), duration(theirs), ...atMost(ours / theirs, limit)])
  }
  printTable(title, ['Reply', 'trueshape', '`JSON.parse`', ...RATIO_COLUMNS], rows)
}
