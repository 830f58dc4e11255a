// The evidence page's script.

import { reviewFileName } from '../../review.js'
import type { PageData } from '../page-data.js'
import { Actions } from './actions.js'
import { showControls } from './controls.js'
import { Desk } from './desk.js'
import { byId, filled } from './dom.js'
import { listenToKeys } from './keys.js'
import { NO_FILTER } from './lines.js'
import { goToNextMissing, stepPlace, stepQuestion } from './moves.js'
import { printedReport, signingText } from './report.js'
import { saveCsv, saveJson } from './saving.js'
import { KeptWork } from './storage.js'

const data: PageData = JSON.parse(byId('data').textContent)
const kept = new KeptWork(data)
const desk = new Desk(kept)
const actions = new Actions(desk)
const { source, values } = desk
const signing = byId<HTMLDialogElement>('signing')

function save(): void {
  saveJson(kept)
  desk.refresh()
}

const clicks: Record<string, () => void> = {
  'next-doubt': () => stepQuestion(desk, 1, true),
  'next-missing': () => goToNextMissing(desk),
  'next-place': () => stepPlace(desk, 1),
  undo: () => actions.travel('undo'),
  redo: () => actions.travel('redo'),
  'save-csv': () => saveCsv(kept),
  'save-json': save,
  'sign-off': () => {
    filled(byId('signing-text'), signingText(desk.standing, reviewFileName(data.name)))
    signing.showModal()
  },
  'cancel-signing': () => signing.close(),
  'confirm-signing': () => {
    signing.close()
    if (!desk.work.isSignedOff) desk.work.do([{ kind: 'sign-off' }])
    save()
  },
}
for (const [id, onclick] of Object.entries(clicks)) byId(id).onclick = onclick

source.pane.onclick = (event) => {
  const isFree = !actions.editor.isOpen && getSelection()?.isCollapsed
  if (isFree) desk.chooseAt(source.spotsAt(event), { scroll: false })
}

values.pane.onclick = ({ target, detail: clickCount }) => {
  const line = values.lineAt(target)
  const isOnTick = (target as Element).matches('.tick')
  if (clickCount === 2 && !isOnTick) return actions.correct?.run()
  if (!line) return
  desk.choose(line.id, line.id === desk.chosen?.owner ? desk.chosen.place + 1 : 0)
  if (isOnTick && line.node) actions.toggleTick(line.node)
}

byId('filters').oninput = () => {
  values.pane.scrollTop = 0
  desk.refresh()
}

listenToKeys(actions)

// The same page in another tab would otherwise overwrite this one's work with its own.
addEventListener('storage', ({ key }) => {
  if (key !== data.storageKey) return
  if (actions.editor.isOpen) actions.editor.close()
  signing.close()
  kept.load()
  desk.refresh()
})

addEventListener('beforeunload', (event) => {
  if (kept.isAtRisk) event.preventDefault()
})

// On Back, a browser may restore the filter's inputs after this script has run.
addEventListener('pageshow', () => {
  const { words, show } = desk.filter
  if (words !== NO_FILTER.words || show !== NO_FILTER.show) desk.refresh()
})

addEventListener('beforeprint', () => {
  filled(byId('report'), printedReport(desk.standing))
  values.show(desk.standing, NO_FILTER)
  values.drawAll()
  source.setWhole(true)
})

addEventListener('afterprint', () => {
  byId('report').replaceChildren()
  source.setWhole(false)
  desk.refresh()
})

desk.onChange = () => showControls(actions)
desk.refresh()
stepQuestion(desk, 1, true)
