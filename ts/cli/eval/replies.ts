// The folder of `trueshape eval --out`, which is a stored format:
//
//   report.html
//   replies.jsonl   a line with the format and its version, then a `StoredReply` on each line
//
// It keeps replies and not answers. A reply's key is a digest of the whole request, so none can be
// taken for another prompt, schema or document, and a run that was killed loses no finished call.
import * as fs from 'node:fs'
import { join } from 'node:path'
import { type ModelResponse, type Provider, ProviderError, type ProviderErrorCode } from 'trueshape'
import { field, isRecord } from '../../options/check-options.js'
import { tryParse } from '../../providers/common/json.js'
import { InputError } from '../exit.js'
import { lock } from '../folder/lock.js'
import { sha256 } from '../folder/names.js'
import { ResultFolder } from '../folder/store.js'
import { readLines } from '../input.js'
import { cannotWrite, replaceFile } from '../output-files.js'

const FORMAT = 'trueshape-replies'
const VERSION = 1

/** Refusals that the same request would meet again, and that decide what is asked next. */
const LASTING_CODES: ProviderErrorCode[] = ['format_rejected', 'context_overflow']

type StoredReply = { key: string } & (
  | { response: ModelResponse }
  | { error: { code: ProviderErrorCode; message: string } }
)

/** Keeps every reply that was paid for, and holds its folder against other runs. */
export class ReplyStore {
  readonly report: string
  /** How many replies this run has taken from here, and how many it has added. */
  readonly counts = { reused: 0, added: 0 }
  readonly #file: string
  readonly #replies = new Map<string, StoredReply>()

  private constructor(folder: string) {
    this.report = join(folder, 'report.html')
    this.#file = join(folder, 'replies.jsonl')
  }

  static async open(folder: string): Promise<ReplyStore> {
    const store = new ReplyStore(folder)
    const isNew = !fs.existsSync(store.#file)
    if (ResultFolder.isAt(folder)) {
      throw new InputError(
        `${folder} is a folder of trueshape extract. Give it as --labels, and name another for --out.`,
      )
    }
    if (isNew && fs.existsSync(store.report) && !isOurReport(store.report)) {
      throw new InputError(`--out ${folder} has a report.html of its own. Name another folder.`)
    }
    try {
      fs.mkdirSync(folder, { recursive: true })
    } catch (error) {
      throw cannotWrite(`--out ${folder}`, error)
    }
    lock(join(folder, '.lock'), folder)
    if (isNew) replaceFile(store.#file, JSON.stringify({ format: FORMAT, version: VERSION }))
    await store.#read()
    return store
  }

  /** The same model, for one run. `run` tells it from every other, such as by its repeat. */
  around(model: Provider, run: unknown): Provider {
    const asked = new Map<string, number>()
    const generate: Provider['generate'] = async (request) => {
      // A call's id may be random, and says nothing.
      const omit = (key: string, value: unknown) =>
        key === 'toolCallId' && typeof value === 'string' ? undefined : value
      const digest = sha256(JSON.stringify([run, { ...request, signal: undefined }], omit))
      const times = asked.get(digest) ?? 0
      const key = `${digest}-${times}`
      const stored = this.#replies.get(key)
      // Two parts may be alike, and an empty reply is asked for again. Each gets a reply of its own.
      asked.set(digest, times + 1)
      if (stored) return this.#replay(stored, model)
      let response: ModelResponse
      try {
        response = await model.generate(request)
      } catch (error) {
        if (error instanceof ProviderError && LASTING_CODES.includes(error.code)) {
          this.#add({ key, error: { code: error.code, message: error.message } })
        } else if (asked.get(digest) === times + 1) asked.set(digest, times)
        throw error
      }
      this.#add({ key, response })
      return response
    }
    return { ...model, generate }
  }

  #replay(stored: StoredReply, { name }: Provider): ModelResponse {
    this.counts.reused++
    if ('response' in stored) return stored.response
    const { code, message } = stored.error
    throw new ProviderError(code, message, { provider: name, retryable: false })
  }

  #add(reply: StoredReply): void {
    try {
      // The line end comes first, so that a line which a crash has cut spoils no other.
      fs.appendFileSync(this.#file, `\n${asAscii(JSON.stringify(reply))}`, { flush: true })
    } catch (error) {
      throw cannotWrite(this.#file, error)
    }
    this.counts.added++
  }

  async #read(): Promise<void> {
    let header: unknown
    for await (const line of readLines(this.#file, Infinity)) {
      const entry = tryParse(line) ?? null
      if (header === undefined) header = entry
      else if (isRecord(field(entry, 'response') ?? field(entry, 'error'))) {
        this.#replies.set((entry as StoredReply).key, entry as StoredReply)
      }
    }
    const version = field(header, 'format') === FORMAT && field(header, 'version')
    if (version === VERSION) return
    throw new InputError(
      typeof version === 'number' && version > VERSION
        ? `${this.#file} has version ${version}, and this release reads ${VERSION}. Upgrade trueshape.`
        : `${this.#file} is damaged, or is not of trueshape. Move it away, or name another --out.`,
    )
  }
}

/** A line that is cut inside a character would make the whole file unreadable as UTF-8. */
function asAscii(json: string): string {
  return json.replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`)
}

/** Whoever deletes the replies, to start afresh, may leave the report. */
function isOurReport(file: string): boolean {
  return fs.readFileSync(file, 'utf8').includes('<meta name="generator" content="trueshape eval">')
}
