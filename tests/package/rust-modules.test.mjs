// Reads the crate as text, which is enough for source that rustfmt has laid out. It follows every
// path that is written out; a method that another file adds to a type is no import.
import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { test } from 'node:test'
import { inProject } from '../../scripts/lib/paths.mjs'
import { listFiles } from '../../scripts/lib/stamp.mjs'

/** The code of each module by its path, without tests, comments and `pub(in …)`. */
function modulesOf(files) {
  const pathOf = (file) =>
    file
      .replace(/(\/mod|\/lib)?\.rs$/, '')
      .replace(/^src/, 'crate')
      .replaceAll('/', '::')
  const codeOf = (text) =>
    text.replace(/^mod tests \{$.*?^\}$/gms, '').replace(/(^|\s)\/\/.*|pub\(in .*?\)/gm, '')
  const shipped = Object.entries(files).filter(([file]) => !/\/tests(\.rs$|\/)/.test(file))
  return new Map(shipped.map(([file, text]) => [pathOf(file), codeOf(text)]))
}

/** The paths in some code, with `a::{b, c}` spelt out as `a::b` and `a::c`. */
function pathsIn(code) {
  const group = /([\w:]+::)\{([^{}]*)\}/g
  const spelt = code.replace(group, (_, stem, names) => names.replace(/\w[\w:]*/g, `${stem}$&`))
  return spelt === code ? (code.match(/\w+(::\w+)+|super(?=::\*)/g) ?? []) : pathsIn(spelt)
}

function importsOf(name, modules) {
  const imports = pathsIn(modules.get(name)).map((path) => {
    let module = name
    for (const step of path.split('::')) {
      if (step === 'crate') module = step
      else if (step === 'super') module = module.replace(/::\w+$/, '')
      else if (modules.has(`${module}::${step}`)) module += `::${step}`
      else if (step !== 'self') break
    }
    return module
  })
  return new Set(imports.filter((module) => module !== name))
}

function circlesIn(modules) {
  const circles = []
  const visited = new Set()
  function visit(name, trail) {
    if (trail.includes(name)) circles.push([...trail.slice(trail.indexOf(name)), name].join(' > '))
    if (visited.has(name)) return
    visited.add(name)
    for (const next of importsOf(name, modules)) visit(next, [...trail, name])
  }
  for (const name of modules.keys()) visit(name, [])
  return circles
}

/** An indented `type` is an associated type, whose name its trait chose. */
function repeatedTypesIn(modules) {
  const declaration = /^(?:pub\S* )?type (\w+)|^ *(?:pub\S* )?(?:struct|enum|trait) (\w+)/gm
  const names = [...modules.values()].flatMap((code) =>
    [...code.matchAll(declaration)].map(([, alias, name]) => alias ?? name),
  )
  return names.filter((name, index) => names.indexOf(name) < index)
}

const sources = listFiles('src').filter((file) => file.endsWith('.rs'))
const crate = modulesOf(
  Object.fromEntries(sources.map((file) => [file, readFileSync(inProject(file), 'utf8')])),
)

test('no Rust modules import each other in a circle', () => {
  assert.deepEqual(circlesIn(crate), [])
})

test('no Rust type name is declared twice', () => {
  assert.deepEqual(repeatedTypesIn(crate), [])
})

test('nothing that reads a reply imports `prompt` or `dialect`', () => {
  const reads = /^crate::(read|locate|schema|shape|align|answer|scan|stream|quick|calls)\b/
  const readers = [...crate.keys()].filter((name) => reads.test(name))
  const imports = readers.flatMap((name) => [...importsOf(name, crate)].map((to) => [name, to]))
  assert.ok(imports.length > 100)
  assert.deepEqual(
    imports.filter(([, to]) => /^crate::(prompt|dialect)\b/.test(to)),
    [],
  )
})

test('the checks of circles and of names find what they look for', () => {
  const modules = modulesOf({
    'src/lib.rs': 'mod a;\nmod b;',
    'src/a/mod.rs': 'mod inner;\npub use inner::Node;',
    'src/a/inner.rs': 'use crate::{b::{self, Item}};\npub(super) struct Node;',
    'src/b.rs':
      'pub enum Node {}\ntype Item = super::a::Node;\nimpl X for Y {\n    type Item = u8;\n}',
  })
  assert.deepEqual(circlesIn(modules), ['crate::a > crate::a::inner > crate::b > crate::a'])
  assert.deepEqual(repeatedTypesIn(modules), ['Node'])
})
