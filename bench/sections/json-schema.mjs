import { Validator } from '@cfworker/json-schema'
import { parseStructuredOutput } from 'trueshape'
import { jsonSchema } from 'trueshape/json-schema'
import { z } from 'zod'
import { checkSame, compare } from '../lib/measure.mjs'
import { Orders, orders } from '../lib/records.mjs'
import { atMost, duration, printTable, RATIO_COLUMNS } from '../lib/report.mjs'

export async function run() {
  const { value, text } = orders(1e4)
  const schema = jsonSchema(z.toJSONSchema(Orders))
  const peer = new Validator(z.toJSONSchema(Orders), '2020-12')
  const cases = {
    'A value of 10 KB': {
      ours: () => !schema['~standard'].validate(value).issues,
      theirs: () => peer.validate(value).valid,
    },
    'A reply of 10 KB, parsing included': {
      ours: () => parseStructuredOutput(text, schema).success,
      theirs: () => peer.validate(JSON.parse(text)).valid,
    },
  }
  const rows = []
  for (const [name, contenders] of Object.entries(cases)) {
    for (const [side, work] of Object.entries(contenders)) checkSame(side, work(), true)
    const { ours, theirs } = await compare(contenders, { warmUpMs: 500 })
    rows.push([name, duration(ours), duration(theirs), ...atMost(ours / theirs, 1 / 2)])
  }
  const columns = ['Work', '`jsonSchema()`', '`@cfworker/json-schema`', ...RATIO_COLUMNS]
  printTable('JSON Schema validation', columns, rows)
}
