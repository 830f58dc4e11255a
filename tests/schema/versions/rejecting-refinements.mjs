// A program that pairs every kind of failing user code with every other, and prints the cases that
// left a rejection unhandled.
import assert from 'node:assert/strict'
import { setImmediate } from 'node:timers/promises'
import { parseStructuredOutput, parseStructuredOutputAsync } from 'trueshape'
import { minis, zod3s, zod4s } from './libraries.mjs'

const unhandled = new Set()
process.on('unhandledRejection', (error) => unhandled.add(error.message))

const FAILURES = {
  throws: (error) => () => {
    throw error
  },
  rejects: (error) => () => Promise.reject(error),
  'throws in an async function': (error) => async () => {
    throw error
  },
  'rejects later': (error) => () => setImmediate().then(() => Promise.reject(error)),
}

/** The ways to add the user's code to a schema. */
const stepsOf = (z, isZod3) =>
  isZod3
    ? {
        refine: (schema, code) => schema.refine(code),
        superRefine: (schema, code) => schema.superRefine(code),
        transform: (schema, code) => z.lazy(() => schema.transform(code)),
        preprocess: (schema, code) => z.preprocess(code, schema),
      }
    : {
        refine: (schema, code) => schema.check(z.refine(code)),
        superRefine: (schema, code) => schema.superRefine?.(code) ?? schema.check(code),
        transform: (schema, code) => z.lazy(() => z.pipe(schema, z.transform(code))),
        custom: (schema, code) => z.intersection(schema, z.custom(code)),
      }

const placingsOf = (z) => ({
  'on one value': (first, second) => [second(first(z.number())), 1],
  'in two keys': (first, second) => [
    z.discriminatedUnion('kind', [
      z.object({ kind: z.literal('x'), a: first(z.number()), b: second(z.number()) }),
    ]),
    { kind: 'x', a: 1, b: 2 },
  ],
  'in two items': (first, second) => [z.tuple([first(z.number()), second(z.number())]), [1, 2]],
})

let runs = 0
for (const [version, { z }] of Object.entries({ ...zod3s, ...zod4s, ...minis })) {
  for (const [stepName, step] of Object.entries(stepsOf(z, version in zod3s))) {
    for (const [placingName, place] of Object.entries(placingsOf(z))) {
      for (const [firstName, first] of Object.entries(FAILURES)) {
        for (const [secondName, second] of Object.entries(FAILURES)) {
          const cause = new Error(
            `${version}, ${stepName} ${placingName}: ${firstName}, ${secondName}`,
          )
          const [schema, value] = place(
            (inner) => step(inner, first(cause)),
            (inner) => step(inner, second(cause)),
          )
          const text = JSON.stringify(value)
          const isSecondFirst = stepName === 'preprocess' && placingName === 'on one value'
          const throwsAtOnce = (isSecondFirst ? secondName : firstName) === 'throws'
          const code = throwsAtOnce ? 'validator_threw' : 'async_schema'
          assert.throws(() => parseStructuredOutput(text, schema), { code }, cause.message)
          await assert.rejects(parseStructuredOutputAsync(text, schema), {
            code: 'validator_threw',
            cause,
          })
          runs += 2
        }
      }
    }
  }
}
await setImmediate()
await setImmediate()
console.log(JSON.stringify({ runs, unhandled: [...unhandled] }))
