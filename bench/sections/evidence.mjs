import { readRows, scoreChanged, scoreGold, scoreLines } from '../../tests/extract/field-score.mjs'
import { sharedData } from '../../tests/support/shared.mjs'
import { printTable, share, total, verdict } from '../lib/report.mjs'

const TARGET = 0.98

function hitRow(file, what, scores) {
  const standing = total(scores, 'standing')
  const hit = standing - total(scores, 'missed')
  return [file, what, share(hit, standing), `${TARGET * 100}%`, verdict(hit / standing >= TARGET)]
}

export function run() {
  const rows = ['lists.jsonl', 'documents.jsonl'].flatMap((file) => {
    const { path, skip } = sharedData(`field/${file}`)
    if (skip) return [[file, `skipped: ${skip}`, '', '', '']]
    const documents = readRows(path)
    const [gold, changed] = [documents.map(scoreGold), documents.map(scoreChanged)]
    const wrong = total(changed, 'placed')
    const onOwnLines = "Of those on their record's lines, placed there only"
    return [
      [file, 'Gold values placed', share(total(gold, 'placed'), total(gold, 'values')), '', ''],
      hitRow(file, 'Of those that plainly stand in the source', gold),
      ...(file === 'lists.jsonl' ? [hitRow(file, onOwnLines, documents.map(scoreLines))] : []),
      [
        file,
        'One digit changed and absent, yet placed',
        share(wrong, total(changed, 'absent')),
        'none',
        verdict(wrong === 0),
      ],
    ]
  })
  printTable('Evidence in public documents', ['File', 'Values', 'Share', 'Target', 'Result'], rows)
}
