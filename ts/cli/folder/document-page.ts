import { ConfigError } from 'trueshape'
import { type EvidencePageOptions, evidencePage, findEvidence } from 'trueshape/extract'
import { fingerprintOf } from '../../extract/review.js'
import type { CorrectionFile } from './corrections.js'
import type { StoredAnswer } from './store.js'

/** A document's page, with the model's answer and what a person has made of it. */
export function documentPage(
  document: Pick<EvidencePageOptions, 'source' | 'name' | 'basis' | 'title'>,
  answer: StoredAnswer,
  correction: CorrectionFile | undefined,
): string {
  const { source } = document
  const about = { ...document, model: answer.model, date: new Date(answer.date) }
  const placed = (output: unknown) => ({ output, evidence: findEvidence(output, source) })
  const output = JSON.parse(answer.text)
  const { evidence, doubts } = answer
  const ofModel =
    answer.source === fingerprintOf(source) ? { output, evidence, doubts } : placed(output)
  try {
    if (!correction || correction.review)
      return evidencePage({ ...about, ...ofModel, review: correction?.review })
  } catch (error) {
    // The saved file was edited by hand, so its changes no longer lead to its answer.
    if (!(error instanceof ConfigError) || !correction) throw error
  }
  return evidencePage({ ...about, ...placed(correction?.value) })
}
