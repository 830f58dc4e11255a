import assert from 'node:assert/strict'
import { existsSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { test } from 'node:test'
import { inProject } from '../../scripts/lib/paths.mjs'
import { listFiles } from '../../scripts/lib/stamp.mjs'

const read = (path) => readFileSync(inProject(path), 'utf8')
const matches = (text, pattern) => [...text.matchAll(pattern)].map((match) => match[1])
const prose = (page) => read(page).replace(/^```[\s\S]*?^```/gm, '')

const pages = ['README.md', 'CONTRIBUTING.md', 'docs', 'examples', 'fuzz/README.md']
  .flatMap(listFiles)
  .filter((file) => file.endsWith('.md'))

/** The anchors that GitHub gives a page's headings. */
const anchorsOf = (page) =>
  matches(prose(page), /^#+ (.+)/gm).map((heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  )

test('each relative link leads to a file of the project, and to a heading in it', () => {
  const links = pages.flatMap((page) =>
    matches(prose(page), /\]\((?!https?:)([^)\s]+)\)/g).map((link) => ({ page, link })),
  )
  assert.ok(links.length > 0)
  const dead = links.filter(({ page, link }) => {
    const [path, anchor] = link.split('#')
    const target = path ? join(dirname(page), path) : page
    if (target.startsWith('..') || !existsSync(inProject(target))) return true
    return anchor !== undefined && !anchorsOf(target).includes(anchor)
  })
  assert.deepEqual(dead, [])
})

test('no page points at the test data beside the project', () => {
  assert.deepEqual(
    pages.filter((page) => read(page).includes('../shared')),
    [],
  )
})

test('one table lists the error codes, and it lists them all', () => {
  const unions = matches(read('ts/errors.ts'), /type \w*ErrorCode =([^/]+)/g)
  const codes = matches(unions.join(), /'(\w+)'/g).sort()
  assert.ok(codes.length > 0)
  const table = read('docs/errors.md').match(/^\| Class \| `code` .+\n(\|.+\n)+/m)[0]
  assert.deepEqual(matches(table, /^\|[^|]+\| `(?!code`)(\w+)` \|/gm).sort(), codes)

  const rowOfCode = new RegExp(`^\\| \`(${codes.join('|')})\` \\|`, 'gm')
  assert.deepEqual(
    pages.flatMap((page) => matches(read(page), rowOfCode).map((code) => `${page}: ${code}`)),
    [],
  )
})
