// Whether a difference between variants is told from noise, in a seeded simulation.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { evaluate } from 'trueshape/evaluate'

const FIELDS = ['a', 'b', 'c', 'd', 'e', 'f']
const answerWith = (isWrong) => Object.fromEntries(FIELDS.map((key) => [key, isWrong() ? 0 : 1]))
const expected = answerWith(() => false)

/** Lehmer's generator, as in C++'s `minstd_rand`. */
function seeded(seed) {
  let state = seed
  return () => {
    state = (state * 48271) % 2147483647
    return state / 2147483647
  }
}

/** Kinds of noise. Each makes, for one variant on one case, the function that gives its answers. */
const NOISE = {
  'scattered errors': (random, rate) => () => answerWith(() => random() < rate),
  // Most scores are perfect, and a few are zero.
  'rare total failures': (random, rate) => () => {
    if (random() < rate) throw new Error('No answer')
    return answerWith(() => random() < 0.02)
  },
  // To count repeats or values as independent would find differences here.
  'errors that every repeat makes again': (random, rate) => {
    const ofThisCase = random() ** 3 * rate * 4
    const answer = answerWith(() => random() < ofThisCase)
    return () => answer
  },
}

/** The share of trials in which any variant after the first gets one of `verdicts`. */
async function shareCalled(verdicts, { noise, rates, size, repeats = 1, trials }) {
  const random = seeded(size * 7919 + trials)
  const cases = Array.from({ length: size }, (_, input) => ({ input, expected }))
  let called = 0
  for (let trial = 0; trial < trials; trial++) {
    const variants = rates.map((rate, at) => {
      const answers = cases.map(() => NOISE[noise](random, rate))
      return [`v${at}`, (input) => ({ output: answers[input]() })]
    })
    const { contrasts } = await evaluate({ cases, variants: Object.fromEntries(variants), repeats })
    if (contrasts.some(({ verdict }) => verdicts.includes(verdict))) called++
  }
  return called / trials
}

for (const noise of Object.keys(NOISE)) {
  test(`two equal variants with ${noise} are called different in at most 7% of trials`, async (t) => {
    for (const [size, repeats] of [
      [3, 3],
      [6, 3],
      [12, 2],
      [30, 1],
    ]) {
      const trial = { noise, rates: [0.2, 0.2], size, repeats, trials: 500 }
      const share = await shareCalled(['better', 'worse'], trial)
      t.diagnostic(`${size} cases: ${share}`)
      assert.ok(share <= 0.07, `${share} with ${size} cases`)
    }
  })

  test(`a variant with fewer ${noise} is found to be better`, async (t) => {
    const trial = { noise, rates: [0.3, 0.05], size: 40, repeats: 2, trials: 50 }
    const share = await shareCalled(['better'], trial)
    t.diagnostic(String(share))
    assert.ok(share >= 0.9, String(share))
  })
}

test('among five equal variants, any is called different in at most 7% of trials', async (t) => {
  const trial = { noise: 'scattered errors', rates: Array(5).fill(0.3), size: 20, trials: 300 }
  const share = await shareCalled(['better', 'worse'], trial)
  t.diagnostic(String(share))
  assert.ok(share <= 0.07, String(share))
})

/** The contrast of two variants that get these many of the fields of each case wrong. */
async function contrastOf(old, fresh) {
  const wrongIn = (counts) => (at) => {
    let left = counts[at]
    return { output: answerWith(() => left-- > 0) }
  }
  const cases = old.map((_, input) => ({ input, expected }))
  const variants = { old: wrongIn(old), new: wrongIn(fresh) }
  return (await evaluate({ cases, variants, repeats: 2 })).contrasts[0]
}

test('of all the ways to swap the scores of ten cases, just under 5% are called different', async () => {
  const gaps = [1, 1, 1, 2, 2, 3, 3, 4, 5, 6]
  let called = 0
  for (let swaps = 0; swaps < 1024; swaps++) {
    const side = (bit) => gaps.map((gap, at) => (((swaps >> at) & 1) === bit ? gap : 0))
    if ((await contrastOf(side(0), side(1))).verdict !== 'noise') called++
  }
  assert.ok(called > 30 && called <= 51, String(called))
})

test('the verdict is given in plain words', async () => {
  const none = Array(6).fill(0)
  const messageOf = async (...counts) => (await contrastOf(...counts)).message
  assert.equal(
    await messageOf(none, [3, 3, 3, 3, 3, 6]),
    'new scores 58.3 points lower than old, which is more than noise (95% interval: -100.0 to -50.0, over 6 cases).',
  )
  assert.equal(
    await messageOf([3, 3, 3, 0, 0, 0], [0, 0, 0, 0, 0, 3]),
    'new scores 16.7 points higher than old, which may be only noise (95% interval: -50.0 to +50.0, over 6 cases).',
  )
  assert.equal(
    await messageOf([6, 6, 6, 6, 6], none),
    'new scores 100.0 points higher than old, but with 5 cases that cannot be told from noise. It takes at least 6.',
  )
  assert.equal(await messageOf(none, none), 'new and old score the same on every case, of 6.')
})
