// The oldest supported version of each library, some between, and the newest, which is the root's.
import * as arkNewest from 'arktype'
import * as arkOldest from 'arktype-2.1.28'
import { withJsonSchema } from 'trueshape'
import * as valibotNewest from 'valibot'
import * as valibotOldest from 'valibot-1.0'
import * as zod325 from 'zod'
import * as zod324 from 'zod-3.24'
import * as zod40 from 'zod-4.0'
import * as mini40 from 'zod-4.0/mini'
import * as zod41 from 'zod-4.1'
import * as zod42 from 'zod-4.2'
import { zodToJsonSchema } from 'zod-to-json-schema'
import { miniNewest, zodNewest } from '../newest-zod.mjs'

const zod3 = (z) => ({
  z,
  usable: (schema) => withJsonSchema(schema, zodToJsonSchema(schema, { pipeStrategy: 'input' })),
})
const paired = (z) => ({
  z,
  usable: (schema) =>
    withJsonSchema(schema, z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' })),
})
const direct = (z) => ({ z, usable: (schema) => schema })

// `usable` is the line that docs/schemas.md gives for the version.
export const zod3s = { 'Zod 3.24': zod3(zod324), 'Zod 3.25': zod3(zod325) }
export const zod4s = {
  'Zod 4.0': paired(zod40),
  'Zod 4.1': paired(zod41),
  'Zod 4.2': direct(zod42),
  'the newest Zod': direct(zodNewest),
}
export const minis = { 'Zod Mini 4.0': paired(mini40), 'the newest Zod Mini': paired(miniNewest) }
export const valibots = { 'Valibot 1.0': valibotOldest, 'the newest Valibot': valibotNewest }
export const arkTypes = { 'ArkType 2.1.28': arkOldest, 'the newest ArkType': arkNewest }
