/** The page's styles: two panes side by side, or one above the other on a narrow screen. */
export const STYLE = `
:root {
  color-scheme: light dark;
  --paper: #fff; --desk: #f4f5f7; --ink: #1b2230; --faint: #5b6577; --rule: #dfe3ea;
  --accent: #1f57d6; --placed: #e9f0fe; --sibling: #c9dbff; --chosen: #ffd84d; --other: #fff1b8;
  --missing: #b3261e; --missing-ground: #fdeceb; --doubt: #8a4300; --doubt-ground: #ffead2;
}
@media (prefers-color-scheme: dark) {
  :root {
    --paper: #161a22; --desk: #0e1117; --ink: #e4e8f0; --faint: #9aa5b8; --rule: #2b3240;
    --accent: #8ab0ff; --placed: #1d2942; --sibling: #2c4478; --other: #54470f;
    --missing: #ff9a90; --missing-ground: #3d1b1a; --doubt: #ffbd7a; --doubt-ground: #422a10;
  }
}
* { box-sizing: border-box; margin: 0; }
[hidden] { display: none !important; }
body {
  display: flex; flex-direction: column; height: 100vh; height: 100dvh;
  font: 14px/1.45 system-ui, sans-serif; color: var(--ink); background: var(--desk);
}
button, input { font: inherit; color: inherit; accent-color: var(--accent); }
button, label { cursor: pointer; }
:focus-visible { outline: 2px solid var(--accent); outline-offset: -2px; }

header, .bar {
  display: flex; align-items: center; gap: 12px; padding: 0 16px; flex: none;
  background: var(--paper); border-bottom: 1px solid var(--rule); white-space: nowrap;
}
header { height: 52px; }
h1 { font-size: 17px; }
h1, .caution, #status { overflow: hidden; text-overflow: ellipsis; }
.caution, #status { flex: 1; color: var(--faint); }
.summary { margin-left: auto; color: var(--faint); }
.empty-lists { margin-left: 6px; color: var(--doubt); font-weight: 600; }
#next-doubt, #next-missing, #next-place { padding: 5px 12px; border: 1px solid; border-radius: 16px; background: none; }
#next-missing { margin-left: 6px; color: var(--missing); background: var(--missing-ground); font-weight: 600; }
#next-doubt { margin-left: 6px; color: var(--doubt); background: var(--doubt-ground); font-weight: 600; }
#next-place { color: var(--accent); }
#status.missing { color: var(--missing); font-weight: 600; }

main { flex: 1; min-height: 0; display: grid; grid-template: minmax(0, 1fr) / minmax(0, 1fr) clamp(360px, 38%, 540px); }
section { display: flex; flex-direction: column; min-width: 0; min-height: 0; }
section + section { border-left: 1px solid var(--rule); }
.bar { height: 44px; }
.bar label { display: flex; align-items: center; gap: 6px; height: 100%; color: var(--faint); }
h2 { font-size: 12px; letter-spacing: .06em; text-transform: uppercase; }
#search { flex: 1; min-width: 0; padding: 4px 10px; border: 1px solid var(--rule); border-radius: 6px; background: var(--desk); }

#source, #values { flex: 1; overflow: auto; overscroll-behavior: contain; }
#source { background: var(--paper); }
#source h3 { position: sticky; top: 0; left: 0; padding: 4px 16px; font-size: 12px; color: var(--faint); background: var(--desk); }
.text { width: max-content; min-width: 100%; padding: 16px; white-space: pre; font: 13px/1.7 ui-monospace, Menlo, Consolas, monospace; }
section:has(#wrap:checked) .text { width: auto; white-space: pre-wrap; overflow-wrap: anywhere; }
mark { padding: 2px 0; border-radius: 2px; color: inherit; background: var(--placed); cursor: pointer; }
mark[data-doubt] { background: var(--doubt-ground); box-shadow: 0 2px var(--doubt); }
mark.sibling { background: var(--sibling); }
mark.other { background: var(--other); outline: 1px dashed #b08800; }
mark.current { color: #1b2230; background: var(--chosen); outline: 1px solid #8a6a00; }

#doubts { flex: none; max-height: 40%; overflow: auto; padding: 0; list-style: none; border-bottom: 1px solid var(--rule); background: var(--paper); }
#doubts li + li { border-top: 1px solid var(--rule); }
.doubt { width: 100%; padding: 8px 16px; border: 0; background: none; text-align: start; overflow-wrap: anywhere; }
.doubt b { margin-right: 6px; color: var(--doubt); }
.doubt .path, .doubt small { color: var(--faint); font-size: 12px; }
.doubt small { float: right; }
.reason { display: block; font-size: 13px; }
.doubt:hover, .doubt[aria-current] { background: var(--doubt-ground); }
.doubt[aria-current] { box-shadow: inset 4px 0 var(--doubt); }

#values { padding: 12px; scroll-padding: 64px; }
.card {
  margin-bottom: 10px; border: 1px solid var(--rule); border-radius: 8px; background: var(--paper);
  content-visibility: auto; contain-intrinsic-height: auto calc(var(--rows) * 30px + 30px);
}
.card h3 { padding: 8px 12px 4px; font-size: 12px; color: var(--accent); overflow-wrap: anywhere; }
.value {
  display: flex; align-items: baseline; gap: 10px; width: 100%; padding: 5px 12px;
  border: 0; background: none; text-align: start; overflow-wrap: anywhere;
}
.key { flex: 0 0 32%; color: var(--faint); font-size: 13px; }
.value bdi { flex: 1; min-width: 0; white-space: pre-wrap; font-variant-numeric: tabular-nums; }
.value small { flex: none; color: var(--faint); font-size: 12px; }
.unsought bdi { color: var(--faint); font-style: italic; }
button.value:hover { background: var(--placed); }
button.value.none { color: var(--missing); background: var(--missing-ground); font-weight: 600; }
.none small { padding: 0 8px; border-radius: 10px; color: var(--paper); background: var(--missing); }
button.value.doubted { background: var(--doubt-ground); }
.doubted small { padding: 0 8px; border-radius: 10px; color: var(--paper); background: var(--doubt); }
button.value[aria-current] { box-shadow: inset 4px 0 var(--accent); }
button.value[aria-current]:not(.none) { background: var(--other); }
#nothing { padding: 24px; text-align: center; color: var(--faint); }
.keys { padding: 6px 6px; border-top: 1px solid var(--rule); font-size: 12px; color: var(--faint); }
kbd { margin-left: 10px; padding: 0 5px; border: 1px solid var(--rule); border-radius: 4px; font: inherit; background: var(--paper); }
kbd + kbd:nth-child(even) { margin-left: 2px; }

@media (max-width: 720px) {
  main { grid-template: minmax(0, 9fr) minmax(0, 11fr) / minmax(0, 1fr); }
  section + section { border-left: 0; border-top: 2px solid var(--rule); }
  h1 { font-size: 15px; }
  .caution, .keys, .count:not(:only-child) { display: none; }
  header, .bar { padding: 0 12px; gap: 8px; }
  .text { padding: 12px; font-size: 12px; }
  button.value { padding-block: 11px; }
  #search { font-size: 16px; }
}
`
