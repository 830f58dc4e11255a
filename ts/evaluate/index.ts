export { compare } from '../compare/compare.js'
export type {
  CompareOptions,
  Comparison,
  Difference,
  FieldCounts,
  RowCounts,
} from '../compare/comparison.js'
