import type { Path } from '../../../data/issue.js'
import { toCsv } from '../../csv.js'
import { reviewFileName, reviewOf } from '../../review.js'
import { digestOfReview } from '../work/resume.js'
import { element } from './dom.js'
import type { KeptWork } from './storage.js'

/** A browser reads a download after the click has returned, and does not say when. */
const URL_LIFE_MS = 60_000

export function saveJson(kept: KeptWork): void {
  const { work, data } = kept
  const ticked: Path[] = []
  work.root.visitKept((node, path) => node.isTicked && ticked.push(path))
  const review = reviewOf({
    source: data.fingerprint,
    basis: data.basis,
    savedAt: new Date().toISOString(),
    signedOff: work.isSignedOff,
    output: work.root.value,
    changes: work.changes(),
    ticked,
    settled: work.settled,
  })
  download(reviewFileName(data.name), `${JSON.stringify(review, null, 2)}\n`, 'application/json')
  kept.keep(digestOfReview(review))
}

export function saveCsv({ work, data }: KeptWork): void {
  download(`${data.name}.csv`, toCsv([{ output: work.root.value }]), 'text/csv')
}

function download(name: string, text: string, type: string): void {
  const href = URL.createObjectURL(new Blob([text], { type }))
  element('a', { href, download: name }).click()
  setTimeout(() => URL.revokeObjectURL(href), URL_LIFE_MS)
}
