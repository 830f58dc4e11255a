import { repairPrompt } from '../dist/esm/index.js'
import {
  columns,
  copyable,
  count,
  element,
  jsonSection,
  notice,
  quiet,
  rows,
  section,
} from './dom.js'
import { excerpt } from './excerpt.js'
import { FIX_MEANINGS } from './fix-meanings.js'
import { fixNumber, lightFix, markedReply } from './marked-reply.js'
import { onlyReasoning } from './skipped-text.js'

const MAX_FIXES_SHOWN = 200
const MAX_PATH_SHOWN = 120

const REFUSALS = {
  'no-json': 'The reply holds no JSON',
  truncated: 'The reply was cut off',
  invalid: 'The answer cannot be used as it is',
  ambiguous: 'The reply has more than one reading',
  'too-large': 'The reply is past the limits',
}

/** A result in a few words, and the tone to show them in. */
export function verdictOf(result, checks) {
  if (!result.success) return { tone: 'refused', text: `Refused: ${result.reason}` }
  if (checks === 'nothing') return { tone: 'unchecked', text: 'Read, but not checked' }
  if (checks === 'part') return { tone: 'unchecked', text: 'Read, but checked only in part' }
  if (result.fixes.length === 0) return { tone: 'valid', text: 'Valid as written' }
  return { tone: 'mended', text: `Valid after ${count(result.fixes.length, 'fix', 'fixes')}` }
}

/** Why a reply was refused. */
export function refusalNotice(reply, result) {
  const words = result.reason === 'no-json' && onlyReasoning(reply)
  return notice('refused', ...(words || [REFUSALS[result.reason], result.error]))
}

/** The value and its fixes, or the refusal and the message that asks for a repair. */
export function resultView(reply, result, { checks, note }) {
  const notes = note ? [element('p', { class: 'note', role: 'note' }, note)] : []
  if (!result.success) {
    return [
      refusalNotice(reply, result),
      ...notes,
      copyable('Repair message', repairPrompt(result)),
      quiet('An agent sends this back to the model, unless the token limit cut the reply off.'),
    ]
  }
  const value = jsonSection('Value', result.data)
  if (result.fixes.length === 0) {
    const { tone } = verdictOf(result, checks)
    const untouched = notice(tone, 'Nothing to mend', 'The JSON was used as the model wrote it.')
    return [untouched, ...notes, value]
  }
  const shown = result.fixes.slice(0, MAX_FIXES_SHOWN)
  const marked = markedReply(reply, shown)
  const more = result.fixes.length - shown.length
  const list = rows(shown.map((fix, index) => fixRow(fix, index, marked)))
  return [
    ...notes,
    section('Marked reply', marked),
    columns(section('Fixes', list, more > 0 && quiet(`and ${more} more, not marked`)), value),
  ]
}

function fixRow({ kind, path }, index, marked) {
  const row = element('button', { type: 'button', class: 'row fix' }, [
    fixNumber(index),
    element('span', {}, FIX_MEANINGS[kind]),
    element('code', { class: 'kind' }, kind),
    element('code', {}, excerpt(pathText(path), MAX_PATH_SHOWN)),
  ])
  row.onpointerenter = row.onfocus = () => lightFix(marked, index)
  row.onpointerleave = row.onblur = () => lightFix(marked)
  row.onclick = () => lightFix(marked, index)?.scrollIntoView({ block: 'nearest' })
  return row
}

function pathText(path) {
  const steps = path.map((step) => (typeof step === 'number' ? `[${step}]` : `.${step}`))
  return steps.join('').replace(/^\./, '') || '(root)'
}
