import { type Actions, type DeskAction, isAboutLines } from './actions.js'
import { button, byId, element, filled } from './dom.js'
import { stepQuestion } from './moves.js'
import { questionText } from './report.js'

/** The buttons under the values, each with its key, and its words while it does not apply. */
const BUTTONS = [
  ['tick', 'T', 'Tick'],
  ['correct', 'E', 'Correct'],
  ['add', 'A', 'Add record'],
  ['delete', 'Del', 'Delete record'],
] as const

/** Shows the buttons and the doubt that go with what is chosen. */
export function showControls(actions: Actions): void {
  const focused = document.activeElement
  for (const [name, key, idle] of BUTTONS) {
    const action = actions[name]
    const control = filled(byId(name), [
      action?.label ?? idle,
      element('kbd', { ariaHidden: 'true' }, key),
    ])
    Object.assign(control, { disabled: !action, onclick: action?.run })
  }
  showQuestion(actions)
  // The keys must go on working when the button that had the focus is gone.
  if (!focused?.isConnected || focused.matches(':disabled')) {
    const successor = focused?.id ? document.getElementById(focused.id) : undefined
    const next = successor?.matches(':enabled') ? successor : actions.desk.values.pane
    next.focus()
  }
}

function showQuestion(actions: Actions): void {
  const { desk } = actions
  const { question, node, findings, standing } = desk
  const card = byId<HTMLElement>('doubt')
  card.hidden = !question
  if (!question) {
    card.replaceChildren()
    return
  }
  const isOpen = standing.open.has(question)
  const offer = (id: string, action: DeskAction | undefined, key?: string) => {
    // The second half of a double click would answer a doubt that the first has only just shown.
    const onclick = ({ detail }: MouseEvent) => detail < 2 && action?.run()
    const made = action && element('button', { id, onclick }, action.label)
    if (key) made?.append(element('kbd', { ariaHidden: 'true' }, key))
    return made
  }
  const arrow = (id: string, ariaLabel: string, step: 1 | -1) => {
    const made = button(step === 1 ? '›' : '‹', () => stepQuestion(desk, step, false))
    return Object.assign(made, { id, ariaLabel, disabled: findings.questions.length < 2 })
  }
  const position = `${findings.questions.indexOf(question) + 1} of ${findings.questions.length}`
  const lacksRecord = node && isAboutLines(question, node)
  card.className = isOpen ? '' : 'settled'
  filled(card, [
    ...questionText(question),
    element(
      'p',
      { className: 'paging' },
      arrow('doubt-before', 'Previous doubt', -1),
      element('span', {}, position),
      arrow('doubt-after', 'Next doubt', 1),
    ),
    element(
      'p',
      { className: 'answers' },
      !isOpen && element('b', {}, '✓ Settled'),
      isOpen && lacksRecord && offer('add-missing', actions.add, 'A'),
      isOpen && offer('take-other', actions.takeOtherReading),
      offer('settle', actions.settle, 'S'),
    ),
  ])
}
