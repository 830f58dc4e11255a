import { AgentError, type PdfErrorCode } from '../errors.js'

/** A PDF cannot be read. `code` names the cause. */
export class PdfError extends AgentError {
  protected static override readonly brand: string = 'PdfError'
  declare readonly code: PdfErrorCode
  /** The indexes of the pages at fault, if the fault lies with some pages only. */
  readonly pages: number[]

  constructor(
    code: PdfErrorCode,
    message: string,
    options: { cause?: unknown; pages?: number[] } = {},
  ) {
    super(code, message, options)
    this.pages = options.pages ?? []
  }
}
