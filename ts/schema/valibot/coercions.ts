import { CONVERTERS, type Coercion, findMisreadings, type Intake } from '../coercion.js'
import type { Validator } from '../library.js'
import {
  childOf,
  hasOtherTag,
  stepsOf,
  type Targets,
  targetOf,
  type ValibotNode,
  withInnerNodes,
} from './node.js'

const COERCING = /^to_(number|bigint|boolean|string|date)$/

/** Transformations after which a coercion makes the same of a value. */
const HARMLESS = /^(brand|flavor|readonly|guard|trim|normalize|to_(lower|upper)_case)/

/** Finds the parts of a value that `v.toNumber()` and its kin within `schema` would misread. */
export function misreadingsIn(schema: ValibotNode): Validator['misreadings'] {
  if (!mayCoerce(schema)) return () => []
  return (root) => {
    const targets: Targets = new Map()
    return findMisreadings(schema, root, (node, value) => intakeOf(node, value, targets))
  }
}

function mayCoerce(root: ValibotNode): boolean {
  const nodes = new Set<unknown>([root])
  for (const node of nodes) {
    const {
      type,
      getter,
      operation,
      entries = {},
      pipe,
      options,
      items,
      item,
      rest,
      value,
      wrapped,
    } = Object(node) as Partial<ValibotNode>
    // What a lazy schema holds may depend on the value.
    if (getter || COERCING.test(type ?? '') || CONVERTERS.has(operation)) return true
    const inner = [Object.values(entries), pipe, options, items, item, rest, value, wrapped]
    for (const part of inner.flat()) nodes.add(part)
  }
  return false
}

function intakeOf(node: ValibotNode, value: unknown, targets: Targets): Intake<ValibotNode> {
  const { kind, type, pipe, wrapped, getter } = node
  if (type === 'transform') return { transform: node.operation }
  if (kind !== 'schema') return { coercion: COERCING.exec(type)?.[1] as Coercion | undefined }
  // A pipe has the fields of its first stage, whose fallback does not cover the later ones.
  const isCaught = 'fallback' in node && !(pipe?.[0] && 'fallback' in pipe[0])
  if (pipe) return { ...pipeIntake(node, value, targets), isCaught }
  if (wrapped) {
    const isTaken = value === null ? /^null/.test(type) : value === undefined
    return { inner: isTaken ? [] : [wrapped], isCaught }
  }
  if (getter) {
    // An async getter that takes the value may look something up, which must not happen twice.
    if (node.async && getter.length > 0) return {}
    return { inner: [targetOf(getter, value, targets) as ValibotNode], isCaught }
  }
  if (type === 'intersect') return { inner: node.options as ValibotNode[], isCaught }
  if (type === 'union' || type === 'variant') {
    const branches = (node.options as ValibotNode[]).filter((branch) => !hasOtherTag(branch, value))
    const last = branches.findIndex((branch) => surelyTakes(branch, value))
    const tried = last < 0 ? branches : branches.slice(0, last + 1)
    return { inner: tried, isChoice: tried.length > 1, isCaught }
  }
  return { partAt: (key) => childOf(node, key), isCaught }
}

/** The later stages of a pipe are followed for as long as they are handed the value as it is. */
function pipeIntake(node: ValibotNode, value: unknown, targets: Targets): Intake<ValibotNode> {
  const [first = node, ...steps] = stepsOf(node)
  const inner = node.pipe?.slice(0, 1) ?? []
  if (/^(string|number|boolean)$/.test(first.type) && first.type !== typeof value) return { inner }
  const changesValue = (stage: ValibotNode): boolean =>
    stage.kind === 'transformation'
      ? !HARMLESS.test(stage.type)
      : [...withInnerNodes([stage], value, targets)].some(
          (part) =>
            part.pipe?.some((step) => step.kind === 'transformation' && changesValue(step)) ||
            (value == null && part.default !== undefined),
        )
  const last = [first, ...steps].findIndex(changesValue)
  const later = last < 0 ? steps : steps.slice(0, last)
  const isOpen = /^(any|unknown)$/.test((first.wrapped ?? first).type)
  return isOpen ? { inner: [...inner, ...later] } : { inner, piped: later }
}

/** Whether a branch takes `value` for certain, so that the union tries no later one. */
function surelyTakes(node: ValibotNode, value: unknown): boolean {
  const { type, literal, options } = node
  const mayRefuse = (step: ValibotNode) => step.kind !== 'metadata' && step.type !== 'transform'
  if (stepsOf(node).slice(1).some(mayRefuse)) return false
  if (type === 'literal') return literal === value
  if (type === 'picklist') return options?.includes(value) === true
  return value === null ? type === 'null' : type === typeof value && type !== 'object'
}
