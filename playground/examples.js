const TICKET = `{
  "type": "object",
  "properties": {
    "category": { "enum": ["bug", "billing", "other"] },
    "severity": { "type": "integer", "maximum": 5 },
    "summary": { "type": "string", "minLength": 1 },
    "needsReply": { "type": "boolean" },
    "contact": { "type": "string", "format": "email" }
  },
  "required": ["category", "severity", "summary"]
}`

const INVOICE = `{
  "type": "object",
  "properties": {
    "vendor": { "type": "string" },
    "lines": {
      "type": "array",
      "items": {
        "type": "object",
        "properties": {
          "item": { "type": "string" },
          "price": { "type": "number", "minimum": 0 }
        },
        "required": ["item", "price"]
      }
    },
    "note": { "type": "string" }
  },
  "required": ["vendor", "lines"]
}`

const PLACES = `{
  "type": "object",
  "additionalProperties": {
    "type": "array",
    "prefixItems": [
      { "type": "number", "maximum": 90 },
      { "type": "number", "maximum": 180 }
    ],
    "items": false,
    "minItems": 2
  }
}`

const FENCE = '```'

/** Replies that are mended or used as they are, and then replies that are refused. */
export const EXAMPLES = [
  {
    name: 'Sloppy JSON',
    schema: TICKET,
    reply: `Sure! Here is the ticket:

${FENCE}json
{
  "category": "Billing",
  "severity": "4", // money is involved
  summary: "Charged twice",
  "needs_reply": True,
}
${FENCE}`,
  },
  {
    name: 'After reasoning',
    schema: INVOICE,
    reply: `<think>Perhaps {"vendor": "Acme", "lines": []}? No, there are three lines.</think>
{"vendor": "Northwind Paper Co.", "lines": [
  {"item": "A4 paper, 10 reams", "price": 42.5},
  {"item": "Toner cartridge", "price": 118},
  {"item": "Delivery", "price": 7.95}
], "note": "Payable within 30 days"}`,
  },
  {
    name: 'Wrapped answer',
    schema: INVOICE,
    reply: `{"invoice": {
  "vendor": "Northwind Paper Co.",
  "lines": {"item": "Toner cartridge", "price": "118"},
  "note": null
}}`,
  },
  {
    name: 'Map of tuples',
    schema: PLACES,
    reply: `{
  'Lisbon': [38.72, -9.14]
  'Oslo': [59.91, 10.75]
}`,
  },
  {
    name: 'Unclear number',
    whyRefused:
      '"1,234" is over a thousand where a comma groups digits, and a little over one where it marks decimals. Either would be a guess. Nor is -50 changed to fit the minimum.',
    schema: INVOICE,
    reply: `{"vendor": "Northwind Paper Co.", "lines": [
  {"item": "Printer", "price": "1,234"},
  {"item": "Discount", "price": -50}
]}`,
  },
  {
    name: 'Two answers',
    whyRefused: 'Both answers fit the schema, and nothing says which one the model meant.',
    schema: TICKET,
    reply: `It could be a bug:
{"category": "bug", "severity": 3, "summary": "Export fails"}
or a billing problem:
{"category": "billing", "severity": 2, "summary": "Plan has expired"}`,
  },
  {
    name: 'Cut off',
    whyRefused:
      'Closing the brackets would give valid JSON, but the price may be 118, and more lines may follow.',
    schema: INVOICE,
    cut: true,
    reply: `{"vendor": "Northwind Paper Co.", "lines": [
  {"item": "A4 paper, 10 reams", "price": 42.5},
  {"item": "Toner cartridge", "price": 11`,
  },
]
