import assert from 'node:assert/strict'
import { test } from 'node:test'
import { parseStructuredOutput } from 'trueshape'
import * as z from 'zod'
import { ambiguous, rule } from './table.mjs'

const each = (expected, ...replies) => replies.map((reply) => [reply, expected])
const Size = z.enum(['small', 'large', 'extra large'])
const Item = z
  .object({ name: z.string(), size: Size, paid: z.boolean(), grade: z.enum(['A', 'B']) })
  .partial()

rule('a comment that names one other value of an enum is refused', Item, [
  ...each(
    ambiguous,
    '{"size": "small" /* no, large */}',
    '{"size": "Small", // or "LARGE"\n"name": "Nut"}',
    '{"size": "small" # large is right\n}',
    '{"size": "small"\n// correction: large\n}',
    '{"size": "large" /* extra large */}',
    '{"size": "small" /* not small but large */}',
    '{"size": "small" /* should be large instead */}',
    '{"size": "small" /* 应该是large */}',
    '{"grade": "B" /* or A */}',
    '{"paid": true /* actually false */}',
    JSON.stringify('{"paid": False /* True */}'),
  ),
  ...each(
    { size: 'small' },
    '{"size": "small" // small | large | extra large\n}',
    '{"size": "small" /* or large, or extra large */}',
    '{"size": "small" /* small, not large */}',
    '{"size": "small" /* clearly not large */}',
    '{"size": "small" // no large parts\n}',
    '{"size": "small" /* largely a guess, non-large */}',
    '{"size": "small" /* true to the text */}',
    '{"size": "small"\n// "size": "large"\n}',
  ),
  ['{"size": "small",\n// the large print\n"name": "Nut"}', { size: 'small', name: 'Nut' }],
  ['{"name": "Nut" /* large */}', { name: 'Nut' }],
  ['{"grade": "B" /* a fair essay */}', { grade: 'B' }],
  ['{"paid": false // true if paid\n}', { paid: false }],
  ['{"paid": true /* true or false */}', { paid: true }],
])

rule(
  "so is one after a union's tag, or in a row of items",
  z.array(
    z.discriminatedUnion(
      'kind',
      ['cat', 'dog'].map((it) => z.object({ kind: z.literal(it) })),
    ),
  ),
  each(ambiguous, '[{"kind": "cat" /* dog */}]', '{"kind": "cat"}\n{"kind": "cat" /* dog */}'),
)

test('the issue leads to the value, and names the comment', () => {
  const [issue] = parseStructuredOutput('{"size": "small" /* no, large */}', Item).issues
  assert.deepEqual(issue.path, ['size'])
  assert.match(issue.message, /comment after this value names another/)
})

const afterSmall = (...lines) => lines.map((line) => `{"size": "small"}\n${line}`)
rule('a last line that ends on another value of an enum is refused', Item, [
  ...each(
    ambiguous,
    ...afterSmall(
      'Correction: large',
      'Correction: large\n\nHope this helps!',
      'Correction: large - I misread.',
      'Correction: extra-large',
      'Nein, doch **large**.',
      'It is small.\nMake that large, sorry',
    ),
    '```json\n{"size": "small"}\n```\nActually it is "extra large".',
    '{"size": "small"} // no, large',
    '{"paid": true}\nCorrection: false',
  ),
  ...each(
    { size: 'small' },
    ...afterSmall(
      'I chose small, since it is not large.',
      'A large part of the text was about shipping.',
      'The other sizes are large and extra large.',
      'Confidence: large',
      'It is not large.',
      'Box: large\nThe part itself is small.\nHope this helps!',
      'Notes:\n- Box: large\nHope this helps!',
      'That is true.',
    ),
  ),
])

const Level = z.enum(['low', 'high'])
const ticket = { risk: 'low', effort: 'high', a: true, b: false, state: 'done', grade: 'B' }
const afterTicket = (...lines) => lines.map((line) => `${JSON.stringify(ticket)}\n${line}`)
rule(
  'a value after the name of a field is compared with that field',
  z.object({
    risk: Level,
    effort: Level,
    a: z.boolean(),
    b: z.boolean(),
    state: z.enum(['in_progress', 'done']),
    grade: z.enum(['A', 'B', 'C']),
  }),
  [
    ...each(
      ambiguous,
      ...afterTicket(
        'Correction: b is true',
        'Sorry, `risk` should be "high".',
        'So effort is high, and risk is high.',
        'Correction: In Progress',
      ),
    ),
    ...each(
      ticket,
      ...afterTicket(
        'The risk is low, and the effort is high.',
        'The risk is not high.',
        'Water boils at 100 °C.',
        'A) too slow\nC) too fast\nHope this helps!',
        'Option C: too fast\nHope this helps!',
      ),
    ),
  ],
)

rule('a value that another item has is no correction', z.array(Size), [
  ['["small", "large"]\nThe second is large.', ['small', 'large']],
])

rule('a value under the label "Example" is not the answer if a remark follows', Item, [
  ...each(ambiguous, 'Example: {"name": "Nut"}\nI could not find it.'),
  ...each(
    { name: 'Nut' },
    'Example: {"name": "Nut"}',
    'Example: {"name": "Nut"}\nA nut holds a bolt.',
    'Result: {"name": "Nut"}\nI hope that helps.',
  ),
])
