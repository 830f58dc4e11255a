import * as z from 'zod'
import { ambiguous, invalid, noJson, refused, rule, truncated, unclear } from './table.mjs'

const fenced = (text) => `\`\`\`json\n${text}\n\`\`\``
const each = (expected, ...texts) => texts.map((text) => [text, expected])
const notTaken = refused('invalid', 'ambiguous', 'no-json')

const Stop = z.object({ town: z.string(), km: z.number() })
const [ayr, wick] = [
  { town: 'Ayr', km: 4 },
  { town: 'Wick', km: 9 },
]
const [AYR, WICK] = [ayr, wick].map((stop) => JSON.stringify(stop))
const route = { stops: [ayr] }
const ROUTE = JSON.stringify(route)

rule('no item is left after the answer', z.object({ stops: z.array(Stop) }), [
  ...each(
    unclear,
    `${ROUTE}, ${WICK}]}`,
    `${ROUTE}\n${WICK}`,
    `${ROUTE}\n{"town": "Wick"}`,
    `${WICK}, ${ROUTE}`,
    `[${WICK}]\r\n${ROUTE}`,
    `${ROUTE}\n{"more": [${WICK}]}`,
    `${ROUTE} Oh, and ${WICK} too.`,
    `${ROUTE}\nAlso {town: 'Wick', km: '9'}`,
    `${ROUTE}\nAlso {"town": "Wick", "km": "far"}`,
    `${ROUTE}\nAlso {"town": "Wick", "km": far}`,
    `${fenced(ROUTE)}\nPart two:\n${fenced(`[${AYR}, ${WICK}]`)}`,
  ),
  ...each(
    route,
    `${ROUTE}\nI am least sure of { "town": "Ayr", "km": 4 }.`,
    `${ROUTE}\nI am least sure of {"km": 4, "town": "Ayr"}.`,
    `${ROUTE}\nEach stop is {"town": "<town>", "km": <number>}.`,
    `${ROUTE}\nEach stop is {"town": "string", "km": "number"}.`,
    `${ROUTE}\nEach stop is {"town": ..., "km": ...}.`,
    `${ROUTE}\nYou sent {"id": 4}; see [1] and [2, 3].`,
    `${ROUTE}\n<think>or ${WICK}</think>`,
    `${ROUTE}\n{"town": "Ayr"}`,
    `${ROUTE}\nTo filter, send {"town": "Wick"}.`,
    `${AYR}\n${ROUTE}`,
    `{"id": 4}\n${ROUTE}`,
    `{"town": "string", "km": "number"}\n${ROUTE}`,
    `I dropped ${WICK}, which is closed.\n${ROUTE}`,
  ),
])

const HERBS = '{"herbs": ["dill"], "pots": [2]}'
rule(
  'no list of scalars is left beside the answer',
  z.object({ herbs: z.array(z.string()), pots: z.array(z.int()) }),
  [
    ...each(unclear, `${HERBS} [5, 1]`, `${HERBS}\nThe rest: [5, 1]`, `${HERBS}\nNo, "pots": []`),
    ...each(unclear, `${HERBS}\nAnd ["sage"].`, `${HERBS}\n${fenced('[5, 1]')}`),
    ...each(unclear, `${HERBS}\n{"herbs_2": ["sage"]}`, `["sage"], ${HERBS}`),
    ...each(unclear, `${HERBS}\n{"confidence": "high"}`, `${HERBS} // and ["sage"]`),
    ...each(unclear, `${HERBS}\n2`, `${HERBS}\n"sage"`),
    ...each(
      { herbs: ['dill'], pots: [2] },
      `${HERBS} So ["dill"] it is, on a scale of [5, 1].`,
      `${HERBS}\nI used {"sources": ["page 1"]} for this.`,
      `${HERBS} Read it with data["herbs"].`,
      `${HERBS}\n\`\`\`python\ncolumns = ["a", "b"]\n\`\`\``,
    ),
  ],
)

rule('no loose scalar is left beside a list', z.array(z.string()), [
  ...each(invalid, '"a", ["b"]', '["a"]\n"b"\n"c"', '["a"]\r\n"b"\r\n', '["a"] "b"'),
  ...each(['a'], 'Given "x", ["a"]', '"x" gives ["a"]', '["a"]\n"a", I think, is all.'),
  ...each(['a'], '["a"]\n1. It is the only one.', '["a"]\n"b" is not one.'),
])

rule('no key gets another value after the answer', Stop, [
  ...each(
    ambiguous,
    `${AYR}\nSorry, that should be "km": 40.`,
    `${fenced(AYR)}\nCorrection: \`"town": "Wick"\``,
    `${AYR}\nWait, 'KM' = 5 is right`,
    `${AYR}\nMake that “km”: 5, please`,
    `${AYR}\nIn truth "km": null`,
    `${AYR}\nOn reflection, km: 5`,
    `${AYR}\n**km**: 5.`,
    `${AYR}\nkm: 5 (fixed)`,
    `${AYR}\nEdit: \`km: 5\` is right`,
    `${AYR}\nWait, km: 5, sorry.`,
    `${AYR}\n更正："km"：5`,
    `${fenced(AYR)}\nkm: 5`,
    `${AYR}\nKm: 5`,
    `${AYR}\nActually "town": Wick`,
    `${fenced(AYR)}\r\nNein, "town": Köln.\r\nDanke.`,
  ),
  ...each(
    ayr,
    `${AYR}\nI set "km": 4.0 and "town": "ayr".`,
    `${AYR}\n- "km": the distance\n- town: where it ends`,
    `${AYR}\n- km: 2 + 2 = 4`,
    `${AYR}\nTown: "Ayr"\nKM: 4`,
    `${AYR}\nSo "town": Ayr.`,
    `${AYR}\n- "town": String\n- "km": distance`,
    `${fenced(AYR)}\n\`\`\`js\n"town": name\n\`\`\``,
    `${AYR}\n- "km": 1 by road + 3 by sea = 4`,
    `${fenced(AYR)}\n\`\`\`python\nkm = 0\n\`\`\``,
    `${AYR}\nConfidence: 0.9, "source": "map"`,
    `${AYR}\n<think>or "km": 5</think>`,
    `At first I had "km": 5.\n${AYR}`,
    `${AYR}\nNo, "km": 5? Yes, 4:\n${AYR}`,
  ),
])

rule('a total corrects no row', z.array(Stop), [
  [`[${AYR}, ${WICK}]\nTotal km: 13`, [ayr, wick]],
  [`[${AYR}, ${WICK}]\ntown: Oban, km: 13`, ambiguous],
  [`[${AYR}, ${WICK}]\nSorry, "km": 13`, ambiguous],
])

rule('a value that is set apart contests one in a sentence', Stop, [
  ...each(
    ambiguous,
    `A stop looks like ${AYR}. Yours:\n${fenced('{"status": "none"}')}`,
    `Say ${AYR}, but here:\n${fenced('null')}`,
    `Example:\n${AYR}\nAnswer:\n${fenced('{"found": nope}')}`,
    `Example:\n${fenced(AYR)}\nAnswer:\n${fenced('{"error": "none"}')}`,
    `${fenced('{"error": "none"}')}\nIt would look like ${AYR}.`,
    `${fenced(AYR)}\nIn Wahrheit\n${fenced('{"Fehler": "kein Halt"}')}`,
    `Like ${AYR}:\n{"found": false}`,
    `Example: ${AYR}\nAnswer: {"error": "no stop"}`,
    `Format: ${AYR}\nAnswer: null`,
    `Format: ${AYR}\r\n**Antwort:** \`null\`.\r\n`,
    `Beispiel: ${AYR}\nAntwort: {"Fehler": "kein Halt"}`,
    `Example:\n${fenced(AYR)}\nAnswer:\n${fenced('{"status": "none"}')}`,
    `**Example:**\r\n${fenced(AYR)}\r\n**Answer:**\r\n${fenced('null')}\r\n`,
  ),
  ...each(
    ayr,
    `Here it is:\n${fenced(AYR)}\nSettings: {"units": "metric"}`,
    `Here it is:\n${fenced(AYR)}\nErrors: null`,
    `${AYR}\nErrors: null`,
    `Stop: ${AYR}\nNote: null is not allowed for km.`,
    `You sent\n${fenced('{"id": 4}')}\nso it is\n${AYR}`,
    `It is ${AYR}. Use it so:\n\`\`\`js\nshow(stop, { "bold": true })\n\`\`\``,
  ),
])

rule('no ellipsis or admission of more follows at once', z.array(z.number()), [
  ...each(
    invalid,
    '[1, 2]...',
    '[1, 2] …',
    '[1, 2] [...]',
    fenced('[1, 2]\n// ... 9 more'),
    '[1, 2]\n... and so on',
    '[1, 2], …',
    '[1, 2] etc.',
    '[1, 2] (and 40 more)',
    `${fenced('[1, 2]')}\n(Rest omitted for brevity)`,
    '[9, 2], 3, 4',
    '[1, 2, // repeat for each row\n]',
    '[1,\r\n2, // y así sucesivamente\r\n]',
    '[1, 2, /* usw. */]',
  ),
  ...each([1, 2], '[1, // one\n2, // two\n]', '[1, // one\n2,\n]'),
  ...each([1, 2], '[1, 2]\nWell... that is all.', '[1, 2].'),
  ...each(
    [1, 2],
    '[1, 2] (2 items)',
    '[1, 2]\n[1] Other Records',
    '[1, 2]\nNeed more rows?',
    '[1, 2], 3 being more than 2',
  ),
])

rule('a bracket in YAML or a table is no answer', z.array(z.string()), [
  ...each(
    noJson,
    'name: Ann\npets: []',
    '- **First name**: Ann\n- **Pets:** []',
    'toys:\n  - ball\npets: []',
    'pets: ["cat"]\r\nname: Ann',
    '- "name": "Ann"\n\n  "pets": []',
    '- Name: Ann\n  Pets: ["cat"]',
    '```yaml\nowner:\n  pets: []\n```',
    '| Ann | ["cat"] |',
    'name = "Ann"\npets = []',
    '* Name: Ann, age: 3, pets: []',
  ),
  ...each([], 'pets = []', 'Note: she has none, so: []', '- Pets: []'),
  ...each(
    ['cat'],
    'pets: ["cat"]',
    'n = 1\npets = ["cat"]',
    'Reasoning: she has one\nPets: ["cat"]',
    `name: Ann\npets: []\n${fenced('["cat"]')}`,
  ),
])

rule('what is said to the user is no list', z.array(z.string()), [
  ...each(notTaken, '"Sorry, no."', '"I have nothing to list"', '"Unable to comply."'),
  ...each(notTaken, '{"missingKeys": ["a"]}', '{"not_found": ["a"]}', "['a [b'] c']"),
  ...each(notTaken, '{"failed": ["a"]}', '{"notFound": ["a"]}', '{"fields_missing": ["a"]}'),
  ...each(['a b'], '{"ITEMS": ["a b"]}', '"a b"'),
])

rule('reasoning whose tokens were stripped', Stop, [
  [`analysisMaybe ${WICK}.assistantfinal${AYR}`, ayr],
  [`analysisMaybe ${WICK}.assistantfinalI do not know.`, noJson],
  [`analysisWe could say ${WICK}, but`, noJson],
  [`<mm:think>Maybe ${WICK}.</mm:think>I do not know.`, noJson],
  [`analysisResult = ${AYR}`, ayr],
  ['{"town": "assistantfinal", "km": 1}', { town: 'assistantfinal', km: 1 }],
])

const tagged = (tag, ...items) => items.map((item) => `<${tag}>${item}</${tag}>`).join('\n')
rule('items in a row', z.array(Stop), [
  ...each(
    [ayr, wick],
    `${AYR}\r\n${WICK}\r\n`,
    `${AYR},\n${WICK}`,
    `${AYR}${WICK}`,
    `<stop n="1">${AYR}</stop><stop n="2">${WICK}</stop>`,
    `Stops [1]:\n${fenced(`${AYR}\n{town: 'Wick', km: '9',}`)}\nDone.`,
    `<stops>${tagged('stop', AYR, WICK)}</stops>`,
  ),
  [`${AYR}\n${WICK}\n${AYR}`, [ayr, wick, ayr]],
  [`${AYR}\n${WICK}`, invalid, { mend: 'syntax' }],
  [`${AYR}\n${WICK}`, truncated, { finishReason: 'length' }],
  [`${AYR}\n${WICK}\n{"town": "Ob`, truncated],
  ...each(
    unclear,
    `${AYR} or ${WICK}`,
    `${AYR}\n${WICK}\nAnd ${AYR}`,
    `${AYR}\n${WICK}\n...`,
    `${AYR},\n${WICK},`,
    `${AYR}, ${WICK}]`,
    `...\n${AYR}\n${WICK}`,
    `${AYR}\n${WICK}\n{"error": "rate limit"}`,
    `${AYR}\n${WICK}\n{"town": oops}`,
    `${AYR}\n{"town": "Wick", "km": 1, "km": 2}`,
    `${tagged('draft', AYR)}${tagged('final', WICK)}`,
    tagged('example', AYR, WICK),
    `${tagged('stop', AYR, WICK)}<stop>`,
    `${fenced(AYR)}\n${fenced(WICK)}`,
  ),
])
rule('rows of a table', z.array(z.array(z.number())), [
  [
    '[3, 1]\n[4, 2]',
    [
      [3, 1],
      [4, 2],
    ],
  ],
])
rule('where one item is an answer too, two are rivals', z.union([Stop, z.array(Stop)]), [
  [`${AYR}\n${WICK}`, ambiguous],
])
