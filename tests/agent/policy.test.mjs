import assert from 'node:assert/strict'
import { test } from 'node:test'
import { importSource } from './source.mjs'

const { decide } = await importSource("export * from './repair/policy.ts'")

const ISSUES = [{ path: ['qty'], message: 'Too small' }]
const budgets = (maxOutputRetries, maxSteps = Infinity) => ({ maxOutputRetries, maxSteps })

/** Frozen, so that a policy that changed its state would throw. */
const after = (kinds) =>
  Object.freeze({ steps: Object.freeze(kinds.split(' ').map((kind) => Object.freeze({ kind }))) })

// The steps so far, the budgets, the reply's reason and ending, and then the option that is spent
// (none, to ask again) and the reason that is reported.
const TABLE = [
  ['turn', budgets(1), 'invalid', 'stop', undefined],
  ['turn', budgets(1), 'ambiguous', 'other', undefined],
  ['turn', budgets(1), 'no-json', 'stop', undefined],
  ['turn', budgets(1), 'truncated', 'stop', undefined],
  ['turn turn turn', budgets(1), 'invalid', 'tool_calls', undefined],
  ['turn repair', budgets(2), 'invalid', 'stop', undefined],
  ['turn repair', budgets(Infinity, 3), 'invalid', 'stop', undefined],

  ['turn', budgets(0), 'invalid', 'stop', 'maxOutputRetries'],
  ['turn repair', budgets(1), 'invalid', 'stop', 'maxOutputRetries'],
  ['turn turn repair', budgets(Infinity, 3), 'invalid', 'stop', 'maxSteps'],
  ['turn repair', budgets(1, 2), 'invalid', 'stop', 'maxSteps'],

  ['turn', budgets(1), 'truncated', 'length', 'maxOutputTokens'],
  ['turn', budgets(1), 'no-json', 'length', 'maxOutputTokens', 'truncated'],
  ['turn', budgets(1), 'invalid', 'length', 'maxOutputTokens'],
  ['turn', budgets(0, 1), 'too-large', 'length', 'maxOutputTokens'],
  ['turn', budgets(1), 'too-large', 'stop', 'limits'],
  ['turn', budgets(0, 1), 'too-large', 'stop', 'limits'],

  ['turn', budgets(1), 'truncated', 'runaway', undefined],
  ['turn', budgets(1), 'too-large', 'runaway', undefined],
  ['turn', budgets(1), 'no-json', 'runaway', undefined, 'truncated'],
  ['turn repair', budgets(1), 'truncated', 'runaway', 'maxOutputRetries'],

  ['turn turn', budgets(1), 'no-json', 'out-of-turns', undefined],
  ['turn turn', budgets(0), 'no-json', 'out-of-turns', 'maxTurns'],
  ['turn turn', budgets(1, 2), 'no-json', 'out-of-turns', 'maxSteps'],
]

for (const [kinds, budget, reason, ending, spent, reported = reason] of TABLE) {
  const given = `${kinds}; ${budget.maxOutputRetries} repairs in ${budget.maxSteps} steps`
  test(`${reason}, ended by ${ending} (${given}): ${spent ?? 'ask again'}`, () => {
    const outcome = { success: false, reason, issues: ISSUES }
    const failure = { reason: reported, issues: ISSUES }
    const decision = decide(after(kinds), { outcome, rawText: '', ending }, budget)
    assert.deepEqual(
      [decision.next, decision.failure, decision.spent],
      [spent ? 'fail' : 'ask-again', failure, spent],
    )
  })
}

test('a valid answer is accepted however the reply ended, and with every budget spent', () => {
  const outcome = { success: true, data: 4 }
  for (const ending of ['stop', 'length', 'other', 'runaway']) {
    const decision = decide(after('turn repair'), { outcome, rawText: '4', ending }, budgets(1, 2))
    assert.deepEqual(decision, { next: 'accept', answer: outcome })
  }
})
