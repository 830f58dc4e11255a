// Replays a real model's replies. To record them anew from an Ollama server of your own:
// `RECORD_URL=http://127.0.0.1:11434 RECORD_MODEL=smollm2:1.7b npm run bench -- statements`
import { writeFileSync } from 'node:fs'
import { ollama } from 'trueshape/providers'
import {
  extractStatement,
  partOf,
  RECORDING,
  recordedModel,
  STATEMENTS,
  scoreStatement,
} from '../../tests/extract/statements.mjs'
import { printTable } from '../lib/report.mjs'

async function record(baseUrl, modelId) {
  const model = ollama(modelId, { baseUrl, contextLength: 4096 })
  const replies = {}
  for (const name of Object.keys(STATEMENTS)) {
    replies[name] = []
    async function generate(request) {
      const reply = await model.generate(request)
      const { text, finishReason, usage } = reply
      replies[name].push({ part: partOf(request), text, finishReason, usage })
      writeFileSync(RECORDING, `${JSON.stringify({ modelId, replies }, null, 2)}\n`)
      return reply
    }
    await extractStatement(name, Object.create(model, { generate: { value: generate } }))
  }
}

export async function run() {
  const { RECORD_URL, RECORD_MODEL } = process.env
  if (RECORD_URL) await record(RECORD_URL, RECORD_MODEL)
  const rows = []
  for (const [name, statement] of Object.entries(STATEMENTS)) {
    const model = recordedModel(name)
    const score = scoreStatement(name, await extractStatement(name, model))
    const byDefault = await extractStatement(name, recordedModel(name), {}).then(
      () => 'Returned',
      (error) => (error.reason === 'doubtful' ? 'Refused' : Promise.reject(error)),
    )
    rows.push([
      name,
      model.calls.length,
      `${score.right} of ${statement.rows.length}`,
      score.rightWithDoubt,
      score.wrongWithDoubt,
      score.wrongWithoutDoubt,
      score.onlySignOrFormat,
      byDefault,
    ])
  }
  const wrong = ['Wrong, with a doubt', 'Wrong, with none', 'Of those, in sign or date format only']
  const columns = ['Statement', 'Calls', 'Right rows', 'Of those, doubted', ...wrong, 'By default']
  printTable("A small model's recorded replies to bank statements", columns, rows)
}
