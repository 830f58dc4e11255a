import type { Issue, Path } from '../data/issue.js'
import { ConfigError, InvalidOutputError } from '../errors.js'
import { Draft } from '../output/draft.js'
import { valueAt } from '../output/values.js'
import type { StandardSchema } from '../schema/standard.js'
import type { Validate } from '../schema/verdict.js'
import type { OutputEvents } from './partials.js'

/** A finished, validated item of a list in the answer. */
export interface OutputElement<Value> {
  index: number
  value: Value
  /** Starts at 0. When it rises, the items of earlier attempts are void and `index` starts again. */
  attempt: number
}

/**
 * The items of the list at `path`, each once it is finished. An invalid item ends its attempt,
 * since a repair may be on its way. If the answer stands with that item in it, this throws.
 */
export async function* elements(
  events: OutputEvents,
  path: Readonly<Path>,
  itemSchema: StandardSchema,
  validate: Validate,
): AsyncGenerator<OutputElement<unknown>, void, undefined> {
  const list = new ListWatcher(path)
  let attempt = 0
  let index = 0
  let invalid: { item: unknown; issues: Issue[] } | undefined

  for await (const batch of events) {
    for (const event of batch) {
      if (event.isOutput) {
        throw new ConfigError(
          'Behind an output guardrail, a transformed answer has no elements(). Await its output.',
        )
      }
      if (event.type === 'output.reset') {
        list.reset()
        attempt = event.attempt ?? attempt + 1
        index = 0
        invalid = undefined
      } else if (event.patches && !invalid) {
        list.draft.apply(event.patches)
        while (!invalid && index < list.items.length) {
          const item = list.items[index]
          const verdict = await validate(itemSchema, item)
          if (verdict.issues) invalid = { item, issues: verdict.issues }
          else yield { index: index++, value: verdict.value, attempt }
        }
      }
    }
  }

  if (invalid) {
    throw new InvalidOutputError(
      `The answer is valid, but item ${index} of its list does not fit the schema given to elements() (see \`issues\`). Use the same item schema in both.`,
      {
        reason: 'invalid',
        issues: invalid.issues.map((issue) => ({
          ...issue,
          path: [...path, index, ...issue.path],
        })),
        rawText: JSON.stringify(invalid.item),
        attempts: attempt,
      },
    )
  }
  if (list.isNoList) {
    throw new ConfigError(`The answer has no list at ${JSON.stringify(path)}. Correct the path.`)
  }
}

/** Collects the finished items of one list in a draft. */
class ListWatcher {
  readonly draft = new Draft()
  items: unknown[] = []
  /** Whether the path led to something else. An absent or null list merely has no items. */
  isNoList = false

  constructor(path: Readonly<Path>) {
    this.draft.onFinished = (at, value) => {
      if (at.length > path.length + 1) return
      if (!at.every((key, depth) => depth === path.length || `${key}` === `${path[depth]}`)) return
      if (at.length > path.length) {
        if (at[path.length] === this.items.length) this.items.push(value)
        return
      }
      // The list itself, or something around it, which may have arrived in one piece.
      const found = valueAt(value, path.slice(at.length))
      if (Array.isArray(found)) this.items = [...found]
      else this.isNoList = found !== undefined && found !== null
    }
  }

  reset(): void {
    this.draft.reset()
    this.items = []
    this.isNoList = false
  }
}
