// Writes one small statement into encrypted/, in each kind of encryption. It needs qpdf.
import { execFileSync } from 'node:child_process'
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { text, writePdf } from './written.mjs'

const STATEMENT = [
  text('Grocer', 50, 100) + text('142.10', 370, 100),
  `q 0.7 g ${text('Fee 1250', 51.5, 117.5)} Q ${text('Fee 1250', 50, 116)}`,
  text('Rent', 50, 132) + text('950.00', 370, 132) + text('590.00', 370, 132),
].join('')

/** The user's password, the key's length and settings, and how the file is laid out. */
const KINDS = {
  'rc4-40': ['', '40 --', '--stream-data=uncompress'],
  'rc4-128': ['sésame', '128 --use-aes=n --', '--linearize'],
  'rc4-filter': ['', '128 --use-aes=n --force-V4 --', '--object-streams=generate'],
  'aes-128': ['', '128 --use-aes=y --cleartext-metadata --', '--stream-data=uncompress'],
  'aes-256-r5': ['', '256 --force-R5 --', '--linearize'],
  'aes-256': ['sésame', '256 --', '--object-streams=generate'],
}

const folder = mkdtempSync(join(tmpdir(), 'trueshape-'))
const plain = join(folder, 'plain.pdf')
writeFileSync(plain, writePdf([STATEMENT]))
for (const [name, [password, key, layout]] of Object.entries(KINDS)) {
  const file = fileURLToPath(new URL(`encrypted/${name}.pdf`, import.meta.url))
  const lock = ['--allow-weak-crypto', '--encrypt', password, 'owner', ...key.split(' ')]
  execFileSync('qpdf', [...lock, layout, plain, file])
}
rmSync(folder, { recursive: true })
