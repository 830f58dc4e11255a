/**
 * The page's script. It is text, since a bundler may rewrite a function so that its source no longer
 * runs alone. The `data-marks` of each value and doubt lists its places, as ranges of the source's marks.
 */
export const SCRIPT = `
const byId = (id) => document.getElementById(id)
const [source, answer, list] = [byId('source'), byId('answer'), byId('values')]
const marks = [...source.querySelectorAll('mark')]
const values = [...list.querySelectorAll('button')]
const doubts = [...answer.querySelectorAll('.doubt')]
const choices = [...doubts, ...values]
const isDoubt = (choice) => choice.classList.contains('doubt')
const placesOf = (value) => JSON.parse(value.dataset.marks)
let chosen
let place = 0
let lit = []

function light(value, className) {
  for (const [first, end] of placesOf(value)) {
    for (const mark of marks.slice(first, end)) {
      mark.className = className
      lit.push(mark)
    }
  }
}

function choose(value, index = 0, { scroll = true } = {}) {
  chosen?.removeAttribute('aria-current')
  for (const mark of lit) mark.className = ''
  lit = []
  chosen = value
  value.setAttribute('aria-current', 'true')
  for (const sibling of value.parentNode.querySelectorAll('button')) light(sibling, 'sibling')
  light(value, 'other')
  const places = placesOf(value)
  place = (index + places.length) % places.length || 0
  const current = places.length > 0 ? marks.slice(...places[place]) : []
  for (const mark of current) mark.className = 'current'
  const written = current.map((mark) => mark.textContent).join('').slice(0, 200)
  byId('next-place').hidden = places.length < 2
  const page = value.dataset.page
  const nowhere = !isDoubt(value)
    ? 'This value has no place in the source.'
    : page ? 'Page ' + (Number(page) + 1) : 'This doubt is about no one place.'
  byId('status').className = places.length > 0 || isDoubt(value) ? '' : 'missing'
  byId('status').textContent =
    places.length === 0
      ? nowhere
      : (places.length > 1 ? place + 1 + ' of ' + places.length + ': ' : '') + '“' + written + '”'
  // For a value with no place, the rest of its record shows where to look.
  const target = current[0] ?? lit[0]
  const sheet = page && source.querySelectorAll('.text')[page]
  if (scroll && (target || sheet)) reveal(target || sheet)
  if (value.dataset.line) list.querySelectorAll('.value')[value.dataset.line].scrollIntoView({ block: 'nearest' })
}

// The source stays still while the place is well in view, so the eye can follow a row.
function reveal(mark) {
  const [box, pane] = [mark.getClientRects()[0], source.getBoundingClientRect()]
  if (!box) return
  const margin = pane.height / 6
  if (box.top < pane.top + margin || box.bottom > pane.bottom - margin) {
    source.scrollTop += box.top - pane.top - pane.height * 0.4
  }
  if (box.left < pane.left + 8 || box.right > pane.right - 24) {
    source.scrollLeft += box.left - pane.left - Math.max(16, (pane.width - box.width) / 2)
  }
}

function go(value, ...how) {
  if (!value) return
  value.focus({ preventScroll: true })
  value.scrollIntoView({ block: 'nearest' })
  choose(value, ...how)
}

function goToNextMissing() {
  const at = values.indexOf(chosen) + 1
  const order = [...values.slice(at), ...values.slice(0, at)]
  const next = order.find((value) => value.classList.contains('none'))
  if (next?.hidden) clearFilter()
  go(next)
}

function goToNextDoubt() {
  go(doubts[(doubts.indexOf(chosen) + 1) % doubts.length])
}

function filter() {
  const words = byId('search').value.trim().toLowerCase()
  const onlyMissing = byId('only-missing').checked
  for (const card of list.querySelectorAll('.card')) {
    const isWanted = card.textContent.toLowerCase().includes(words)
    const rows = [...card.querySelectorAll('.value')]
    for (const row of rows) row.hidden = !isWanted || (onlyMissing && !row.classList.contains('none'))
    card.hidden = rows.every((row) => row.hidden)
  }
  byId('nothing').hidden = list.querySelector('.card:not([hidden])') !== null
}

function clearFilter() {
  byId('search').value = ''
  byId('only-missing').checked = false
  filter()
}

answer.addEventListener('click', ({ target }) => {
  const value = target.closest('button')
  if (value) go(value, value === chosen ? place + 1 : 0)
})

answer.addEventListener('keydown', (event) => {
  const value = event.target.closest('button')
  if (!value || event.altKey || event.ctrlKey || event.metaKey) return
  const shown = (isDoubt(value) ? doubts : values).filter(({ hidden }) => !hidden)
  const at = shown.indexOf(value)
  const action = {
    ArrowDown: () => go(shown[at + 1]),
    ArrowUp: () => go(shown[at - 1]),
    Home: () => go(shown[0]),
    End: () => go(shown.at(-1)),
    ArrowRight: () => choose(value, value === chosen ? place + 1 : 0),
    ArrowLeft: () => choose(value, value === chosen ? place - 1 : 0),
  }[event.key]
  if (!action) return
  event.preventDefault()
  action()
})

document.addEventListener('keydown', ({ key, target, altKey, ctrlKey, metaKey }) => {
  const isTaken = altKey || ctrlKey || metaKey || target === byId('search')
  if (key.toLowerCase() === 'n' && !isTaken) goToNextMissing()
  if (key.toLowerCase() === 'd' && !isTaken) goToNextDoubt()
})

source.addEventListener('click', ({ target }) => {
  const mark = marks.indexOf(target)
  if (mark < 0 || !getSelection().isCollapsed) return
  const indexIn = (value) => placesOf(value).findIndex(([first, end]) => first <= mark && mark < end)
  // Where several values stand at one place, each click gives the next.
  const owners = choices.filter((value) => indexIn(value) >= 0)
  const value = owners[(owners.indexOf(chosen) + 1) % owners.length]
  if (value.hidden) clearFilter()
  go(value, indexIn(value), { scroll: false })
})

byId('next-place').addEventListener('click', () => choose(chosen, place + 1))
byId('next-missing')?.addEventListener('click', goToNextMissing)
byId('next-doubt')?.addEventListener('click', goToNextDoubt)
byId('search').addEventListener('input', filter)
byId('only-missing').addEventListener('change', filter)
byId('wrap').addEventListener('change', () => chosen && choose(chosen, place))
`
