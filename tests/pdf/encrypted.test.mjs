import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { test } from 'node:test'
import { findDoubts } from 'trueshape/extract'
import { readPdf } from 'trueshape/pdf'

const fileOf = (name) => readFileSync(new URL(`encrypted/${name}.pdf`, import.meta.url))

async function assertSeenThrough(bytes, password) {
  const document = await readPdf(bytes, { password, images: false })
  const [page] = document.pages
  assert.equal(page.replace(/ +/g, ' '), 'Grocer 142.10\nFee 1250\nRent 59')
  const [{ message, spans }, ...others] = findDoubts({}, document)
  assert.match(message, /printed over/)
  assert.deepEqual([spans.map(([start, end]) => page.slice(start, end)), others], [['59'], []])
}

for (const [name, password] of Object.entries({
  'rc4-40': undefined,
  'rc4-128': 'sésame',
  'rc4-filter': undefined,
  'aes-128': undefined,
  'aes-256-r5': undefined,
  'aes-256': 'sésame',
})) {
  test(`In a file encrypted as ${name}, an overprint is a doubt and a shadow is read once`, async () => {
    await assertSeenThrough(fileOf(name), password)
    await assertSeenThrough(fileOf(name), 'owner')
  })
}

/** Some programs write the dictionary into the trailer, and its strings as raw bytes. */
test('An encryption dictionary in the trailer is read, with strings in brackets', async () => {
  const file = fileOf('aes-128').toString('latin1')
  const [entry, number] = /\/Encrypt (\d+) 0 R/.exec(file)
  const [, dictionary] = new RegExp(`\n${number} 0 obj(.*?)endobj`, 's').exec(file)
  const escapes = { '\r': '\\r', '\n': '\\n' }
  const raw = (_, hex) =>
    `(${Buffer.from(hex, 'hex')
      .toString('latin1')
      .replace(/[()\\\r\n]/g, (byte) => escapes[byte] ?? `\\${byte}`)})`
  const trailer = file.lastIndexOf('trailer')
  const ending = file
    .slice(trailer)
    .replace(entry, () => `/Encrypt ${dictionary}`)
    .replace(/<([\da-f]+)>/g, raw)
  await assertSeenThrough(Buffer.from(file.slice(0, trailer) + ending, 'latin1'))
})

for (const name of ['rc4-128', 'rc4-filter', 'aes-256-r5', 'aes-256']) {
  test(`A file encrypted as ${name} is refused if a bit of its page is flipped`, async () => {
    const file = fileOf(name)
    const written = file.toString('latin1')
    const [, number] = /\/Contents (\d+)/.exec(written) ?? []
    const head = `\n${number ?? '\\d+'} 0 obj\n<< (?:/Filter /FlateDecode )?/Length (\\d+) (?:/Filter /FlateDecode )?>>\nstream\n`
    const found = [...written.matchAll(new RegExp(head, 'g'))].sort((a, b) => b[1] - a[1])[0]
    for (const share of [0.3, 0.6, 0.85]) {
      const damaged = Buffer.from(file)
      damaged[found.index + found[0].length + Math.floor(share * found[1])] ^= 4
      await assert.rejects(readPdf(damaged, { password: 'owner', images: false }), {
        code: 'pdf_damaged',
        message: /cannot be unpacked/,
      })
    }
  })
}
