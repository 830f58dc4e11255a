export type { Checkpoint } from './checkpoint.js'
export { type CsvAnswer, toCsv } from './csv.js'
export {
  type Box,
  boxesOf,
  type LayoutWord,
  type PageImage,
  type PageLayout,
  type SourceDocument,
} from './document.js'
export { type Doubt, findDoubts } from './doubts.js'
export { extract } from './extract.js'
export { type Evidence, findEvidence } from './find-evidence.js'
export type { ExtractOptions, ExtractProgress } from './options.js'
export { type EvidencePageOptions, evidencePage } from './page/evidence-page.js'
export {
  type Agreement,
  type ExtractError,
  type ExtractedPart,
  type ExtractResult,
  isExtractError,
} from './result.js'
export { type Review, type ReviewChange, readReview } from './review.js'
export type { Source, SourceSpan } from './source.js'
