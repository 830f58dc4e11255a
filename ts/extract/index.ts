export { type Evidence, findEvidence } from './find-evidence.js'
export { type EvidencePageOptions, evidencePage } from './page/evidence-page.js'
export type { Source, SourceSpan } from './source.js'
