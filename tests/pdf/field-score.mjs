// Scores `readPdf` on public PDFs. Poppler, which shares no code with it, says what a box holds.
import { execFileSync, spawnSync } from 'node:child_process'
import { readdirSync, readFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { findEvidence } from 'trueshape/extract'
import { readPdf } from 'trueshape/pdf'
import { readRows } from '../extract/field-score.mjs'
import { sharedData } from '../support/shared.mjs'
import { temporaryFolder } from '../support/tarball.mjs'

const field = sharedData('field/pdf')
export const skip =
  field.skip || (!!spawnSync('pdftotext', ['-v']).error && 'poppler-utils is not installed')

const poppler = (command, ...args) =>
  execFileSync(command, args, { encoding: 'utf8', maxBuffer: 2 ** 28 })
const filesIn = (folder) =>
  readdirSync(join(field.path, folder))
    .filter((name) => name.endsWith('.pdf'))
    .map((name) => join(field.path, folder, name))
const unescaped = (xml) =>
  xml.replace(
    /&(lt|gt|quot|apos|amp);/g,
    (_, name) => ({ lt: '<', gt: '>', quot: '"', apos: "'", amp: '&' })[name],
  )

/** A record's labels. A loss run prints the rest of each on further lines. */
function listLabels(file) {
  const { gold } = readRows(join(field.path, '../lists.jsonl')).find(
    ({ id }) => id === basename(file, '.pdf'),
  )
  const rowOf = (record) =>
    record.claim_number
      ? [record.claim_number, record.claimant, record.date_of_loss]
      : Object.values(record)
  return { values: gold, rows: gold.map(rowOf) }
}

/** The names, addresses, dates and amounts of the XML that is attached to an invoice. */
function invoiceLabels(file) {
  const attachment = join(temporaryFolder(), 'invoice.xml')
  poppler('pdfdetach', '-save', '1', '-o', attachment, file)
  const xml = readFileSync(attachment, 'utf8').replace(/<!--.*?-->/gs, '')
  const textsOf = (part, names) =>
    [...part.matchAll(new RegExp(`<\\w+:(?:${names})(?: [^>]*)?>([^<]+)<`, 'g'))].map(([, text]) =>
      unescaped(text.trim()),
    )
  const numbersOf = (part, names) => textsOf(part, names).map(Number)
  // The XML of one sample is about another sale than its page.
  if (!poppler('pdftotext', file, '-').includes(textsOf(xml, 'CityName')[0]))
    return { values: [], rows: [] }
  const items =
    xml.match(
      /<ram:IncludedSupplyChainTradeLineItem>.*?<\/ram:IncludedSupplyChainTradeLineItem>/gs,
    ) ?? []
  return {
    values: [
      ...textsOf(xml, 'Name|PersonName|LineOne|CityName|PostcodeCode|IBANID|SellerAssignedID'),
      ...textsOf(xml, 'DateTimeString').map((date) => date.replace(/(\d{4})(\d\d)/, '$1-$2-')),
      ...numbersOf(
        xml,
        'BilledQuantity|LineTotalAmount|TaxTotalAmount|GrandTotalAmount|DuePayableAmount',
      ),
    ],
    rows: items
      .map((item) => numbersOf(item, 'BilledQuantity|LineTotalAmount'))
      .filter((row) => row.length > 0),
  }
}

/** These have no labels, so a row is a line of Poppler's that has five cells or more, and a number. */
function tableLabels(file) {
  const lines = poppler('pdftotext', '-layout', file.replace('-rotated', ''), '-').split('\n')
  const rows = lines
    .map((line) => line.trim().split(/ {2,}/))
    .filter((cells) => cells.length >= 5 && cells.some((cell) => /^[\d,]+$/.test(cell)))
  return { values: rows, rows }
}

function popplerWords(file) {
  const WORD = /<word xMin="(.+?)" yMin="(.+?)" xMax="(.+?)" yMax="(.+?)">(.*?)<\/word>/g
  return poppler('pdftotext', '-bbox', file, '-')
    .split('<page ')
    .slice(1)
    .map((page) =>
      [...page.matchAll(WORD)].map(([, left, top, right, bottom, text]) => ({
        left: +left,
        top: +top,
        right: +right,
        bottom: +bottom,
        text: unescaped(text),
      })),
    )
}

const lettersOf = (text) =>
  text
    .replaceAll('<br>', '')
    .normalize('NFKC')
    .match(/[\p{L}\p{N}]/gu) ?? []

/** Whether the boxes touch the words of their spans, and no word besides. */
function holdsItsText(document, words, { spans, boxes }) {
  const touches = ({ x, y, width, height }, { left, top, right, bottom }) =>
    Math.min(x + width, right) - Math.max(x, left) > 0.5 * Math.min(width, right - left) &&
    Math.min(y + height, bottom) - Math.max(y, top) > 0.5 * Math.min(height, bottom - top)
  const held = new Set(boxes.flatMap((box) => words[box.page].filter((word) => touches(box, word))))
  const have = lettersOf([...held].map(({ text }) => text).join(''))
    .sort()
    .join('')
  // A span may be a part of a word.
  const whole = new Set(
    spans.flatMap(([start, end, page]) => {
      const text = document.pages[page]
      let [from, to] = [start, end]
      while (/[^\s>]/.test(text[from - 1] ?? ' ')) from--
      while (/[^\s<]/.test(text[to] ?? ' ')) to++
      return [...text.slice(from, to).matchAll(/\S+/g)].map(
        (word) => `${page}:${from + word.index} ${word[0]}`,
      )
    }),
  )
  return (
    have ===
    lettersOf([...whole].map((word) => word.split(' ')[1]).join(''))
      .sort()
      .join('')
  )
}

async function scoreFile(file, { values, rows }) {
  const document = await readPdf(readFileSync(file), { images: false })
  const valueAt = ({ path }) => path.reduce((value, key) => value[key], values)
  const entries = findEvidence(values, document).filter((entry) => valueAt(entry) !== '')
  const placed = entries.filter(({ match }) => match !== 'none')
  const lineOf = ([start, , page]) => `${page} ${document.pages[page].lastIndexOf('\n', start)}`
  const linesByRow = rows.map(() => [])
  for (const { path, spans } of findEvidence(rows, document))
    linesByRow[path[0]].push(spans.map(lineOf))
  const isWhole = ([first, ...rest]) =>
    first.some((line) => rest.every((lines) => lines.includes(line)))
  const words = popplerWords(file)
  return {
    values: entries.length,
    unplaced: entries.filter(({ match }) => match === 'none').map(valueAt),
    rows: rows.length,
    torn: rows.filter((_, index) => !isWhole(linesByRow[index])),
    boxes: placed.length,
    misplaced: placed.filter((entry) => !holdsItsText(document, words, entry)).map(valueAt),
  }
}

/** For each set, a function that gives the scores of its files. */
export const SETS = Object.fromEntries(
  [
    ['lists', 'lists', /./, listLabels],
    ['invoices', 'zugferd', /./, invoiceLabels],
    ['tables', 'pdfplumber', /WARN|nics/, tableLabels],
  ].map(([name, folder, pattern, labelsOf]) => [
    name,
    () =>
      Promise.all(
        filesIn(folder)
          .filter((file) => pattern.test(basename(file)))
          .map((file) => scoreFile(file, labelsOf(file))),
      ),
  ]),
)
