import assert from 'node:assert/strict'
import { test } from 'node:test'
import { attempt, run } from '../../scripts/lib/commands.mjs'

const env = { TRUESHAPE_BASE_URL: '', TRUESHAPE_MODEL: '' }

test('the recorded replies give a valid ticket, and are said to be recorded', async () => {
  const printed = await run('npm', ['start', '--', '--replay'], { env, quiet: true })
  assert.match(printed, /No model is running\. Replaying recorded replies/)
  assert.match(printed, /Validated ticket \{[^}]*severity: [1-5]/)
  assert.match(printed, /total +"61.70" on page 1 at \d+, \d+.*evidence\.html/s)
})

test('a server named without a model is refused with the cure', async () => {
  const options = { env: { ...env, TRUESHAPE_BASE_URL: 'localhost' }, quiet: true }
  const { code, output } = await attempt('npm', ['start'], options)
  assert.equal(code, 1)
  assert.match(output, /TRUESHAPE_MODEL to a model that it serves/)
})
