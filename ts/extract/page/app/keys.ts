import type { Actions } from './actions.js'
import { goToNextMissing, stepPlace, stepQuestion, stepSpot, stepValue } from './moves.js'

type KeyTable = Record<string, (() => void) | undefined>

export function listenToKeys(actions: Actions): void {
  const { desk, editor } = actions
  const { source, values } = desk
  const inValues: KeyTable = {
    arrowdown: () => stepValue(desk, 1),
    arrowup: () => stepValue(desk, -1),
    arrowright: () => stepPlace(desk, 1),
    arrowleft: () => stepPlace(desk, -1),
    home: () => stepValue(desk, 1, -1),
    end: () => stepValue(desk, -1, values.lines.length),
    enter: () => (values.index < 0 ? stepValue(desk, 1) : actions.correct?.run()),
  }
  const forward = source.pane.dir === 'rtl' ? -1 : 1
  const inSource: KeyTable = {
    arrowright: () => stepSpot(desk, forward),
    arrowleft: () => stepSpot(desk, forward === 1 ? -1 : 1),
    enter: () => values.pane.focus(),
  }
  const anywhere: KeyTable = {
    d: () => stepQuestion(desk, 1, desk.standing.open.size > 0),
    n: () => goToNextMissing(desk),
    t: () => actions.tick?.run(),
    e: () => actions.correct?.run(),
    a: () => actions.add?.run(),
    s: () => actions.settle?.run(),
    delete: () => actions.delete?.run(),
    // A Mac's Delete key.
    backspace: () => actions.delete?.run(),
  }

  function actionFor(event: KeyboardEvent): (() => void) | undefined {
    const [key, target] = [event.key.toLowerCase(), event.target as Element]
    if (editor.isOpen) return key === 'escape' ? () => editor.close() : undefined
    if (event.altKey || target.closest('dialog, select, input[type=search]')) return undefined
    if (event.ctrlKey || event.metaKey) {
      const way = key === 'y' || event.shiftKey ? 'redo' : 'undo'
      return key === 'z' || key === 'y' ? () => actions.travel(way) : undefined
    }
    const own = target === values.pane ? inValues : target === source.pane ? inSource : {}
    // A key that is held a little too long must not settle one doubt after another.
    const general = event.repeat ? undefined : anywhere[key]
    if (own[key] || !general) return own[key]
    return () => {
      // The arrow keys then go on from where this leads.
      if (target !== source.pane) values.pane.focus()
      general()
    }
  }

  document.addEventListener('keydown', (event) => {
    const action = event.isComposing ? undefined : actionFor(event)
    if (action) event.preventDefault()
    action?.()
  })
}
