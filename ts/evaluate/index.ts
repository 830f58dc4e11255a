export { compare } from '../compare/compare.js'
export type {
  CompareOptions,
  Comparison,
  Difference,
  FieldCounts,
  RowCounts,
} from '../compare/comparison.js'
export type { Contrast } from './contrast.js'
export type { Price, Prices } from './cost.js'
export { type Evaluation, type EvaluationError, evaluate } from './evaluate.js'
export type {
  EvaluateOptions,
  EvaluationCase,
  EvaluationProgress,
  Variant,
  VariantAnswer,
  VariantContext,
} from './options.js'
export type { EvaluationRun, RunFailure } from './run.js'
export type { CaseScore, FieldScore, RunScore, VariantScore } from './score.js'
