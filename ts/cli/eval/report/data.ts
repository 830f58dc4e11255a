import type { Contrast, VariantScore } from 'trueshape/evaluate'
import type { FileRemark } from '../cases.js'

/** What the report's script is given. */
export interface ReportData {
  variants: VariantScore[]
  contrasts: Contrast[]
  /** In the order of each variant's `cases`. */
  cases: { name: string; label: string; expected: unknown }[]
  remarks: FileRemark[]
  /** The thresholds that were not met, in words. */
  shortfalls: string[]
}
