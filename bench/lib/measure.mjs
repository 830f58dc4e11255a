// Nothing here may need Node: the Chromium section runs it too.

/** A sample lasts at least this long, far above the resolution of a browser's clock. */
const SAMPLE_MS = 4

export function median(numbers) {
  const sorted = numbers.toSorted((a, b) => a - b)
  const middle = (sorted.length - 1) / 2
  return (sorted[Math.floor(middle)] + sorted[Math.ceil(middle)]) / 2
}

/**
 * The median milliseconds of one call of each function. They take turns, in an order that rotates,
 * so that a busy machine or another's garbage costs all of them alike.
 */
export async function compare(contenders, { budgetMs = 600, minRounds = 9, warmUpMs = 100 } = {}) {
  const entries = []
  for (const [name, work] of Object.entries(contenders)) {
    entries.push({ name, work, calls: await warmUp(work, warmUpMs), samples: [] })
  }
  const end = performance.now() + budgetMs
  for (let round = 0; round < minRounds || performance.now() < end; round++) {
    for (let turn = 0; turn < entries.length; turn++) {
      const { work, calls, samples } = entries[(round + turn) % entries.length]
      samples.push((await time(work, calls)) / calls)
    }
  }
  return Object.fromEntries(entries.map(({ name, samples }) => [name, median(samples)]))
}

/** Lets the compiler settle, and finds how many calls fill a sample. */
async function warmUp(work, warmUpMs) {
  let calls = 1
  for (const end = performance.now() + warmUpMs; performance.now() < end; ) {
    if ((await time(work, calls)) < SAMPLE_MS) calls *= 2
  }
  return calls
}

async function time(work, calls) {
  const start = performance.now()
  for (let call = 0; call < calls; call++) {
    const result = work()
    if (result instanceof Promise) await result
  }
  return performance.now() - start
}

/** A time counts only if the work was right, so each contender's value is checked first. */
export function checkSame(what, actual, expected) {
  if (JSON.stringify(actual) !== JSON.stringify(expected)) {
    throw new Error(`${what} gave a wrong value, so its time would mean nothing.`)
  }
}
