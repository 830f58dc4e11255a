import { fieldsSchema, readFrame } from '#wasm/evidence'
import type { Path } from '../data/issue.js'
import { SchemaError } from '../errors.js'
import type { Keywords } from '../schema/derive/keywords.js'
import { evidence } from './evidence.js'

/** One place in the frame of an answer: the objects that lead to its lists and fields. */
export interface FrameNode {
  /** Where the schema leaves it `open`, the parts' values show what it is. */
  kind: 'list' | 'object' | 'field' | 'open'
  takesNull: boolean
  /** Whether it is a list, or must lead to one. */
  needsList: boolean
  /** Whether it is meant to have keys that it does not name. */
  isMap: boolean
  isUnique: boolean
  minItems: number
  items: FrameNode | undefined
  members: Map<string, FrameMember>
}

/** A key of an object in the frame. */
export interface FrameMember {
  node: FrameNode
  isRequired: boolean
}

/** A node as the core gives it, with indexes for other nodes. */
type Row = Omit<FrameNode, 'items' | 'members'> & {
  items: number | null
  members: [key: string, node: number, isRequired: boolean][]
}

/** The frame of a JSON Schema, and the schema of a part, whose lists may be short and fields null. */
export function frameOf(schema: string): { root: FrameNode; forPart: Keywords } {
  const read = evidence.call(() => readFrame(schema))
  if (!read) throw new SchemaError('invalid_schema', 'The schema nests too deeply to be read.')
  const [[root, rows], forPart]: [[number, Row[]], Keywords] = JSON.parse(read)
  const nodes = rows.map((row): FrameNode => ({ ...row, items: undefined, members: new Map() }))
  const nodeAt = (index: number) => nodes[index] as FrameNode
  for (const [index, { items, members }] of rows.entries()) {
    if (items !== null) nodeAt(index).items = nodeAt(items)
    for (const [key, member, isRequired] of members) {
      nodeAt(index).members.set(key, { node: nodeAt(member), isRequired })
    }
  }
  return { root: nodeAt(root), forPart }
}

/** The schema of an answer that has only these fields. */
export function schemaOfFields(schema: string, paths: Path[]): Keywords {
  return JSON.parse(evidence.call(() => fieldsSchema(schema, JSON.stringify(paths))) ?? '{}')
}
