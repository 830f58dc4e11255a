import { countTokens } from 'gpt-tokenizer/encoding/o200k_base'
import { extract, findDoubts } from 'trueshape/extract'
import { z } from 'zod'
import { modelOf } from '../../tests/extract/documents.mjs'
import { scoreDropped, scoreMoved, scoreRight, scoreRun } from '../../tests/extract/doubt-score.mjs'
import { readRows, recordRanges } from '../../tests/extract/field-score.mjs'
import { reader } from '../../tests/extract/scripted-reader.mjs'
import { sharedData } from '../../tests/support/shared.mjs'
import { printTable, share, total, verdict } from '../lib/report.mjs'

function foundRow(what, scores) {
  const planted = total(scores, 'planted')
  const found = planted - total(scores, 'missed')
  return [what, share(found, planted), '95% or more', verdict(found / planted >= 0.95)]
}

/** The tokens of a right answer: those of the parts alone, and with the second looks. */
async function tokensOf(list) {
  const records = recordRanges(list).map(([start], at) => {
    return { value: list.gold[at], start: start + list.source.slice(start).search(/\S/) }
  })
  const model = modelOf({ text: list.source, records, answerOf: (rows) => rows })
  const { generate } = model
  model.generate = async (request) => {
    const reply = await generate(request)
    const inputTokens = countTokens(`${request.system}${request.messages[0].content}`)
    return { ...reply, usage: { inputTokens, outputTokens: countTokens(reply.text) } }
  }
  const fields = Object.entries(list.gold[0]).map(([key, value]) => [key, z[typeof value]()])
  const outputSchema = z.array(z.object(Object.fromEntries(fields)))
  const { parts, usage } = await extract({ model, source: list.source, outputSchema })
  return {
    parts: total(
      parts.map((part) => part.usage),
      'totalTokens',
    ),
    all: usage.totalTokens,
  }
}

/** What `extract` does with the labels of a scan, given as a model's answer. */
async function scoreScan({ gold, source }) {
  const model = reader(() => gold)
  const options = { model, source, outputSchema: z.unknown(), partSize: Infinity }
  const isRefused = await extract(options).then(
    () => false,
    (error) => error.reason === 'doubtful',
  )
  return { doubted: Number(findDoubts(gold, source).length > 0), refused: Number(isRefused) }
}

export async function run() {
  const files = ['lists', 'runs', 'documents'].map((name) => sharedData(`field/${name}.jsonl`))
  const absent = files.find(({ skip }) => skip)
  if (absent) return console.log(`Doubts: skipped: ${absent.skip}\n`)
  const [lists, runs, scans] = files.map(({ path }) => readRows(path))
  const right = lists.map(scoreRight)
  const [doubted, rows] = [total(right, 'doubted'), total(right, 'rows')]
  const tokens = await Promise.all(lists.map(tokensOf))
  const [ofParts, all] = [total(tokens, 'parts'), total(tokens, 'all')]
  const labels = await Promise.all(scans.map(scoreScan))
  printTable(
    'Doubts in public documents',
    ['What', 'Share', 'Target', 'Result'],
    [
      foundRow('Dropped rows found', lists.map(scoreDropped)),
      foundRow('Values from another row found', lists.map(scoreMoved)),
      [
        'Right rows with a doubt',
        share(doubted, rows),
        '2% or less',
        verdict(doubted / rows <= 0.02),
      ],
      [
        'Tokens that second looks add',
        share(all - ofParts, ofParts),
        '10% or less',
        verdict(all <= ofParts * 1.1),
      ],
      ['Scans whose labels have a doubt', share(total(labels, 'doubted'), scans.length), '', ''],
      ['Scans whose labels are refused', share(total(labels, 'refused'), scans.length), '', ''],
    ],
  )
  const row = ({ id, run, answer }) => [
    id,
    run,
    ...Object.values(
      scoreRun(
        lists.find((list) => list.id === id),
        answer,
      ),
    ).map(String),
  ]
  const columns = [
    'Rows',
    'As labelled',
    'Of those, doubted',
    'Other, doubted',
    'Other, no doubt',
    'Skipped lines',
  ]
  printTable('Doubts in the answers of hosted models', ['List', 'Run', ...columns], runs.map(row))
}
