// The only code that calls the PDF library. Each reader has an instance of its own, so a file that
// crashes one harms no other, and its memory goes when the reader does.
import type { LiteParseConfig, ParseResult } from '@llamaindex/liteparse-wasm'
import load from '#loader/pdf'
import runScript from '#pdf-script'
import { AbortError, WasmError } from '../errors.js'
import { PdfError } from './error.js'

const INSTALL = 'npm install --save-exact @llamaindex/liteparse-wasm@2.14.7'

const ALWAYS: LiteParseConfig = {
  ocrEnabled: false,
  quiet: true,
  preserveVerySmallText: true,
  extractLinks: false,
}

/** The library holds all that it knows of this many pages at a time. */
const BATCH = 20

let installed: Promise<WebAssembly.Module> | undefined

export interface PdfFile {
  bytes: Uint8Array
  password?: string | undefined
  signal?: AbortSignal | undefined
  wasm?: WebAssembly.Module | undefined
}

type PdfLibrary = ReturnType<typeof runScript>

export class PdfReader {
  readonly #file: PdfFile
  #library: PdfLibrary | undefined
  #onCrash: (cause: unknown) => void = () => {}

  constructor(file: PdfFile) {
    this.#file = file
  }

  /** Reads the whole file, some pages at a time. `onOpen` is told how many it has. */
  async *batches(
    settings: LiteParseConfig,
    onOpen: (length: number) => void,
  ): AsyncGenerator<ParseResult> {
    const { bytes } = this.#file
    const session = await this.#call(settings, (parser) => parser.openBatchSession(bytes, BATCH))
    onOpen(session.totalPages)
    for (;;) {
      const batch = await this.#call(settings, () => session.nextBatch())
      if (!batch) return session.free()
      yield batch.result
    }
  }

  /** Reads the pages with some indexes. */
  pages(indexes: readonly number[], settings: LiteParseConfig): Promise<ParseResult> {
    const targetPages = indexes.map((index) => index + 1).join()
    return this.#call({ ...settings, targetPages }, (parser) => parser.parse(this.#file.bytes))
  }

  async #call<Result>(
    settings: LiteParseConfig,
    call: (parser: InstanceType<PdfLibrary['LiteParse']>) => Promise<Result>,
  ): Promise<Result> {
    const { password, signal } = this.#file
    this.#library ??= await this.#start()
    // The library never waits, so timers and other requests get their turn here.
    await new Promise((resolve) => setTimeout(resolve))
    if (signal?.aborted) {
      throw new AbortError('aborted', 'Reading the PDF was aborted by its caller.', {
        cause: signal.reason,
      })
    }
    try {
      const parser = new this.#library.LiteParse({ ...ALWAYS, ...settings, password })
      const result = await new Promise<Result>((resolve, reject) => {
        this.#onCrash = reject
        call(parser).then(resolve, reject)
      })
      parser.free()
      return result
    } catch (cause) {
      this.#library = undefined
      throw errorOf(cause, password)
    }
  }

  async #start(): Promise<PdfLibrary> {
    const binary = this.#file.wasm ?? (await installedBinary())
    const silent = { warn() {}, error() {} }
    // The library works in microtasks, where a crash would end the process and settle no promise.
    const queueGuarded = (task: () => void) =>
      queueMicrotask(() => {
        try {
          task()
        } catch (cause) {
          this.#onCrash(cause)
        }
      })
    const library = runScript(silent, queueGuarded, undefined)
    await library.default({ module_or_path: binary }).catch((cause) => {
      throw startErrorOf(cause)
    })
    return library
  }
}

function installedBinary(): Promise<WebAssembly.Module> {
  installed ??= load().catch((cause) => {
    installed = undefined
    throw startErrorOf(cause)
  })
  return installed
}

function startErrorOf(cause: unknown): Error {
  if (cause instanceof WebAssembly.CompileError) {
    const message =
      "The PDF library could not be compiled. A Content Security Policy must allow 'wasm-unsafe-eval'."
    return new WasmError('wasm_unavailable', message, { cause })
  }
  return new PdfError(
    'pdf_library_missing',
    `Reading a PDF needs a library that was not found, or is of another version. Install it: ${INSTALL}`,
    { cause },
  )
}

function errorOf(cause: unknown, password: string | undefined): PdfError {
  if (/password/i.test(String(cause))) {
    const message = password
      ? 'The PDF is locked, and `password` does not open it.'
      : 'The PDF is locked. Give its `password`.'
    return new PdfError('pdf_locked', message, { cause })
  }
  if (/security/i.test(String(cause))) {
    return new PdfError(
      'pdf_locked',
      'The PDF is locked in a way that no password opens, such as with a certificate.',
      { cause },
    )
  }
  return new PdfError('pdf_damaged', 'The PDF is damaged, or only a part of it is there.', {
    cause,
  })
}
