import { isDescribable } from './derive.js'
import { guarded, runnerOf } from './runner.js'
import { validating } from './verdict.js'

export type { Verdict } from './verdict.js'

/** Runs the user's validator on a value that the core has read. */
export const validate = /* @__PURE__ */ validating((schema) =>
  guarded(schema, runnerOf(schema), isDescribable),
)
