// Zod must be told beforehand whether to wait, yet only a run shows whether the user's code gives a
// promise. Its `~standard.validate` tries synchronously, swallows any throw, and starts again. That
// hides a throw behind a promise, repeats refinements, and leaves the first run's rejection
// unhandled. So we call `safeParse` and `safeParseAsync` ourselves.

import type { StandardResult } from '../standard.js'
import { fieldsOf, isZod, MAX_NODES, type ZodNode, type ZodParser, type ZodResult } from './node.js'
import { type RecordedCall, record } from './recorded-call.js'
import { isRefinement, type Watcher, watchedCopy } from './watched-copy.js'
import { handledCopy } from './zod3-copy.js'

type Result = StandardResult | Promise<StandardResult>

/** Thrown through Zod, to end a synchronous run at the first promise. */
const MUST_WAIT = Symbol()

/** Runs a schema of any Zod. The result is a promise only if the schema has to wait. */
export function zodRunner(schema: ZodParser): (value: unknown) => Result {
  if (!isZod(schema)) return zod3Runner(handledCopy(schema))
  const nodes = nodesOf(schema)
  const hasUserCode = nodes.some((node) => isRefinement(node) || node._zod.def.transform)
  const alwaysWaits =
    nodes.some((node) => node._zod.def.type === 'promise') ||
    (nodes.some(isMiniTransform) && nodes.some(isDeclaredAsync))
  if (hasUserCode || alwaysWaits || nodes.length > MAX_NODES) {
    return replayingRunner(schema, alwaysWaits)
  }
  return (value) => resultOf(schema.safeParse(value))
}

/** Runs a schema of any Zod asynchronously, whether or not it has to wait. */
export function waitingZodRunner(schema: ZodParser): (value: unknown) => Result {
  return (value) => schema.safeParseAsync(value).then(resultOf)
}

/**
 * Runs synchronously until the user's code gives a promise, and then asynchronously from the start.
 * The second run is handed what the calls of the first one did, so that none is made twice.
 */
function replayingRunner(schema: ZodNode, alwaysWaits: boolean) {
  let watch: Watcher = callAndHandle
  const copy = watchedCopy(schema, (...call) => watch(...call))

  function watching<T>(watcher: Watcher, run: () => T): T {
    const outer = watch
    watch = watcher
    try {
      return run()
    } finally {
      watch = outer
    }
  }

  return (value: unknown): Result => {
    const calls: RecordedCall[] = []
    let isInOrder = true
    const recording: Watcher = (node, payload, call) => {
      const made = record(payload, call)
      if (isInOrder) calls.push(made)
      if (isMiniTransform(node)) isInOrder = false
      if (!(made.result instanceof Promise)) return made.result
      made.result.catch(() => {})
      throw MUST_WAIT
    }
    try {
      if (!alwaysWaits) return resultOf(watching(recording, () => copy.safeParse(value)))
    } catch (error) {
      if (error !== MUST_WAIT) throw error
    }
    // Where calls could not be replayed, later values are spared the first run.
    alwaysWaits ||= !isInOrder
    const earlier = calls.values()
    const replaying: Watcher = (node, payload, call) => {
      const made = earlier.next().value
      return callAndHandle(node, payload, made ? () => made.replay(payload) : call)
    }
    return watching(replaying, () => copy.safeParseAsync(value)).then(resultOf)
  }
}

/**
 * Leaves no rejection unhandled in an asynchronous run. Zod awaits a value's checks one by one, and
 * a throw would make it drop the promises that it holds for other values.
 */
const callAndHandle: Watcher = (_node, _payload, call) => {
  let result: unknown
  try {
    result = call()
  } catch (error) {
    result = Promise.reject(error)
  }
  if (result instanceof Promise) result.catch(() => {})
  return result
}

/** In an asynchronous run Zod Mini defers what follows a transform, so calls change their order. */
function isMiniTransform(node: ZodNode): boolean {
  return node._zod.def.type === 'transform' && !('refine' in node)
}

function isDeclaredAsync({ _zod: { def } }: ZodNode): boolean {
  return (def.transform ?? def.fn)?.constructor.name === 'AsyncFunction'
}

function nodesOf(schema: ZodNode): ZodNode[] {
  const nodes = new Set([schema])
  for (const { _zod } of nodes) {
    if (nodes.size > MAX_NODES) break
    const { getter, shape = {} } = _zod.def
    const fields = fieldsOf(_zod.def).flatMap(([, field]) => field)
    for (const child of [getter?.(), ...Object.values(shape), ...fields]) {
      if (isZod(child)) nodes.add(child)
    }
  }
  return [...nodes]
}

/** Zod 3 tells of a promise only in the words of its error. */
function zod3Runner(schema: ZodParser) {
  let waits = false
  return (value: unknown): Result => {
    try {
      if (!waits) return resultOf(schema.safeParse(value))
    } catch (error) {
      waits = /^Error: (Async.*|Synchronous parse) encountered /.test(String(error))
      if (!waits) throw error
    }
    return schema.safeParseAsync(value).then(resultOf)
  }
}

function resultOf(result: ZodResult): StandardResult {
  return result.success ? { value: result.data } : { issues: result.error.issues }
}
