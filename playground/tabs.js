import { byId } from './dom.js'

/** Makes a tab list work by pointer and by arrow keys. `first` and `onChange` name panels by id. */
export function setUpTabs(list, first, onChange) {
  const tabs = [...list.children]

  function select(selected) {
    for (const tab of tabs) {
      tab.setAttribute('aria-selected', tab === selected)
      tab.tabIndex = tab === selected ? 0 : -1
      byId(tab.getAttribute('aria-controls')).hidden = tab !== selected
    }
    onChange(selected.getAttribute('aria-controls'))
  }

  tabs.forEach((tab, index) => {
    tab.onclick = () => select(tab)
    tab.onkeydown = (event) => {
      const place = { ArrowLeft: index - 1, ArrowRight: index + 1, Home: 0, End: -1 }[event.key]
      if (place === undefined) return
      event.preventDefault()
      const next = tabs.at(place % tabs.length)
      next.focus()
      select(next)
    }
  })
  select(tabs.find((tab) => tab.getAttribute('aria-controls') === first) ?? tabs[0])
}
