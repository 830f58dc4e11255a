/** A function that does `work` the first time, and gives every caller that result. */
export function once(work) {
  let result
  return () => {
    result ??= work()
    return result
  }
}

/** A function that does each piece of work that it is given after those given before. */
export function inTurns() {
  let last = Promise.resolve()
  return (work) => {
    last = last.then(work, work)
    return last
  }
}
