// One way to follow the schemas of Zod, Valibot and ArkType through a value.

import { libraryOf, unwrapped } from '../schema/library.js'
import type { DescribedSchema, StandardSchema } from '../schema/standard.js'
import {
  hasOtherTag,
  isValibotNode,
  nodesOfPart,
  type Targets,
  type ValibotNode,
  withInnerNodes,
} from '../schema/valibot/node.js'
import { isZodParser, type ZodParser } from '../schema/zod/node.js'
import { judgesOf, schemasOfPart } from '../schema/zod/outline.js'

/** How to read one library's schemas. */
export interface Guide<Node = unknown> {
  root: Node
  /** The schemas of one part, given those of its container. */
  step(nodes: Node[], container: object, key: string | number): Node[]
  /** Whether a schema of the container keeps this part without declaring it. */
  keeps(nodes: Node[], container: object, key: string | number): boolean
  /** Zod's names for the types that may be handed `value`. A literal that equals it is `any`. */
  types(node: Node, value: unknown): string[]
}

/** No other library's validator is ever given a `Date`, so none has a guide. */
export function guideOf(schema: StandardSchema): Guide | undefined {
  const bare = unwrapped(schema)
  const library = libraryOf(bare)
  if (library === 'zod' && isZodParser(bare)) return zodGuide(bare)
  if (library === 'valibot' && isValibotNode(bare)) return valibotGuide(bare)
  const { jsonSchema } = (bare as DescribedSchema)['~standard']
  if (library !== 'arktype' || !jsonSchema) return undefined
  const libraryOptions = { fallback: fillArkTypeGap, useRefs: true }
  return arkTypeGuide(jsonSchema.input({ target: 'draft-2020-12', libraryOptions }))
}

function zodGuide(root: ZodParser): Guide<ZodParser> {
  return {
    root,
    step(nodes, container, key) {
      const judges = judgesOf(nodes, container)
      // A preprocessing step is given its own value as written, but the dates within it as dates.
      for (const { type, inner } of judges) {
        if (type === 'preprocess') judges.push(...judgesOf(inner, container))
      }
      return schemasOfPart(judges, key)
    },
    keeps: (nodes, container, key) =>
      judgesOf(nodes, container).some(({ isLoose, parts }) => isLoose && !parts.has(key)),
    types: (node, value) =>
      judgesOf([node], value).map(({ type, values, isDateInstance }) =>
        values?.includes(value) ? 'any' : isDateInstance ? 'date' : type,
      ),
  }
}

function valibotGuide(root: ValibotNode): Guide<ValibotNode> {
  const targets: Targets = new Map()
  const judgesOf = (nodes: ValibotNode[], value: unknown) => [
    ...withInnerNodes(nodes, value, targets, false),
  ]
  return {
    root,
    step: (nodes, container, key) => nodesOfPart(judgesOf(nodes, container), container, key),
    keeps: (nodes, container, key) =>
      judgesOf(nodes, container).some(
        (node) =>
          node.type.startsWith('loose') &&
          !hasOtherTag(node, container) &&
          !(node.entries ?? node.items)?.[key as never],
      ),
    types: (node, value) =>
      judgesOf([node], value).map(({ type, expects, literal, options }) =>
        literal === value || options?.includes(value) ? 'any' : expects === 'Date' ? 'date' : type,
      ),
  }
}

/** The keywords that ArkType writes, and a `type` of `date` for a `Date`. */
interface ArkNode {
  type?: string
  const?: unknown
  enum?: unknown[]
  $ref?: string
  $defs?: Record<string, ArkNode>
  anyOf?: ArkNode[]
  oneOf?: ArkNode[]
  required?: string[]
  properties?: Record<string, ArkNode>
  patternProperties?: Record<string, ArkNode>
  additionalProperties?: ArkNode | false
  prefixItems?: ArkNode[]
  items?: ArkNode
}

function fillArkTypeGap(gap: {
  code: string
  base?: ArkNode
  unit?: unknown
}): ArkNode | undefined {
  return gap.code === 'date' || gap.unit instanceof Date ? { type: 'date' } : gap.base
}

function arkTypeGuide(root: ArkNode): Guide<ArkNode> {
  function judgesOf(node: ArkNode): ArkNode[] {
    const target = node.$ref && root.$defs?.[node.$ref.replace('#/$defs/', '')]
    return target ? judgesOf(target) : [node, ...(node.anyOf ?? node.oneOf ?? []).flatMap(judgesOf)]
  }
  const mayBe = (node: ArkNode, value: unknown) =>
    judgesOf(node).some((judge) => judge.const === undefined || judge.const === value)
  const isLive = ({ required = [], properties }: ArkNode, container: object) =>
    required.every(
      (key) => key in container && mayBe(properties?.[key] ?? {}, Reflect.get(container, key)),
    )
  const branchesOf = (nodes: ArkNode[], container: object) =>
    nodes.flatMap(judgesOf).filter((node) => isLive(node, container))
  const partOf = (node: ArkNode, key: string | number) =>
    node.properties?.[key] ??
    node.prefixItems?.[+key] ??
    node.items ??
    Object.entries(node.patternProperties ?? {}).find(([pattern]) =>
      RegExp(pattern).test(`${key}`),
    )?.[1] ??
    node.additionalProperties
  return {
    root,
    step: (nodes, container, key) =>
      branchesOf(nodes, container).flatMap((node) => partOf(node, key) || []),
    keeps: (nodes, container, key) =>
      branchesOf(nodes, container).some(
        (node) => node.type === 'object' && partOf(node, key) === undefined,
      ),
    types: (node, value) =>
      judgesOf(node).map((judge) => {
        const values = judge.enum ?? ('const' in judge ? [judge.const] : undefined)
        if (values) return values.includes(value) ? 'any' : 'literal'
        return judge.anyOf || judge.oneOf
          ? 'union'
          : (judge.type?.replace('integer', 'number') ?? 'any')
      }),
  }
}
