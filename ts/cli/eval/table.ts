import type { Evaluation } from 'trueshape/evaluate'
import { counted } from '../../data/wording.js'
import { asText, MAX_LISTED } from '../terminal.js'
import { FIGURES, fieldName, fieldOf, fieldShares, fieldsByNeed } from './figures.js'

/** The result for a terminal: a column for each variant, then the verdicts. */
export function tableOf({ variants, contrasts }: Evaluation): string {
  const fields = fieldsByNeed(variants)
  const rows = [
    ['', ...variants.map(({ name }) => name)],
    ...FIGURES.map(([name, text]) => [name, ...variants.map(text)]),
    [],
    ['Precision / recall'],
    ...fields.slice(0, MAX_LISTED).map((pattern) => {
      const cells = variants.map((variant) => fieldShares(fieldOf(variant, pattern)))
      return [fieldName(pattern), ...cells.map(([a, b]) => `${a} / ${b.padStart(5)}`)]
    }),
  ].map((cells) => cells.map(asText))
  const widths = rows[0]?.map((_, at) => Math.max(...rows.map((row) => row[at]?.length ?? 0))) ?? []
  const lines = rows.map((cells) => {
    const padded = cells.map((cell, at) => cell[at ? 'padStart' : 'padEnd'](widths[at] ?? 0))
    return padded.join('   ').trimEnd()
  })
  const more = fields.length - MAX_LISTED
  if (more > 0) lines.push(`and ${counted(more, 'more field')} in the report`)
  if (contrasts.length > 0) lines.push('', ...contrasts.map(({ message }) => asText(message)))
  return lines.join('\n')
}
