'use client'

import { useCallback, useEffect, useRef, useState } from 'react'
import { followRun } from './client/read-output-stream.js'
import { isOpaque, tagOf } from './data/json.js'
import { ConfigError } from './errors.js'
import type { Limits } from './output/result.js'
import type { InferOutput, StandardSchema } from './schema/standard.js'
import { partials } from './views/partials.js'
import type { PartialOf } from './views/views.js'

/** The options of `useOutput`. */
export interface UseOutputOptions<Schema extends StandardSchema> {
  /** A route that returns `agent.stream(input, { partials: true }).toEventResponse()`. */
  api: string | URL
  /** The agent's output schema. */
  schema: Schema
  /** A function is called for each request, so it can fetch a fresh token. */
  headers?: HeadersInit | (() => HeadersInit | PromiseLike<HeadersInit>)
  credentials?: RequestCredentials
  fetch?: typeof fetch
  /** Needed only if the agent's own `limits` were raised. */
  limits?: Limits
}

/** The state of the latest request, and its controls. */
export interface UseOutputResult<Schema extends StandardSchema> {
  /** The answer so far. It is provisional, and is cleared when a repair starts or the run fails. */
  partial: PartialOf<Schema> | undefined
  /** The validated answer, once the run has finished. */
  output: InferOutput<Schema> | undefined
  error: Error | undefined
  isLoading: boolean
  /**
   * Posts `body` as JSON, or as it is if it is `FormData`, `URLSearchParams`, a `Blob` or bytes. It
   * stops any earlier request, and never rejects: see `error`.
   */
  submit: (body?: unknown) => Promise<void>
  /** Closes the connection, which aborts the model call. `partial` stays as it is. */
  stop: () => void
  /** Stops any request, and empties `partial`, `output` and `error`. */
  clear: () => void
}

type State<Schema extends StandardSchema> = Omit<
  UseOutputResult<Schema>,
  'submit' | 'stop' | 'clear'
>

const IDLE = { partial: undefined, output: undefined, error: undefined, isLoading: false }

/**
 * Calls a route and renders its answer as the model writes it.
 *
 * @example
 * const { partial, output, submit } = useOutput({ api: '/api/invoice', schema: Invoice })
 */
export function useOutput<Schema extends StandardSchema>(
  options: UseOutputOptions<Schema>,
): UseOutputResult<Schema> {
  const [state, setState] = useState<State<Schema>>(IDLE)
  const request = useRef<AbortController>(undefined)
  // `submit` reads the options through a ref, so that it keeps its identity between renders.
  const latest = useRef(options)
  latest.current = options

  const stop = useCallback(() => {
    request.current?.abort()
    setState((before) => (before.isLoading ? { ...before, isLoading: false } : before))
  }, [])

  const clear = useCallback(() => {
    request.current?.abort()
    setState(IDLE)
  }, [])

  const submit = useCallback(async (body: unknown = {}) => {
    request.current?.abort()
    request.current = new AbortController()
    const { signal } = request.current
    const update = (change: Partial<State<Schema>>) => {
      if (!signal.aborted) setState((before) => ({ ...before, ...change }))
    }

    update({ ...IDLE, isLoading: true })
    try {
      const { api, schema, limits, credentials, fetch = globalThis.fetch } = latest.current
      const content = await contentOf(body, latest.current.headers)
      // StrictMode runs an effect twice. The first of its two requests ends here, unsent.
      if (signal.aborted) return
      const response = fetch(api, { method: 'POST', credentials, signal, ...content })
      const { log, result, abort } = followRun(response, schema, limits)
      log.endWith(result)
      signal.addEventListener('abort', () => abort())
      for await (const partial of partials(log.batches())) {
        update({ partial: partial as PartialOf<Schema> })
      }
      update({ output: (await result).output, isLoading: false })
    } catch (error) {
      update({ ...IDLE, error: error as Error })
    }
  }, [])

  const isMounted = useRef(false)
  useEffect(() => {
    isMounted.current = true
    return () => {
      isMounted.current = false
      // StrictMode and Fast Refresh mount the component again at once, and its request must go on.
      queueMicrotask(() => isMounted.current || stop())
    }
  }, [stop])

  return { ...state, submit, stop, clear }
}

/** The body and headers of a request. */
async function contentOf(value: unknown, given: UseOutputOptions<StandardSchema>['headers']) {
  const isRaw =
    ArrayBuffer.isView(value) ||
    [FormData, URLSearchParams, Blob, ArrayBuffer].some((kind) => value instanceof kind)
  const body = isRaw ? (value as BodyInit) : JSON.stringify(value, refuseEmptied)
  const headers = new Headers(typeof given === 'function' ? await given() : given)
  if (!isRaw && !headers.has('content-type')) headers.set('content-type', 'application/json')
  return { body, headers }
}

/** JSON writes a `File`, a `Map` or a promise as `{}`. */
function refuseEmptied(key: string, value: unknown): unknown {
  if (typeof value !== 'object' || value === null) return value
  if (!isOpaque(value) && !(value instanceof Map || value instanceof Set)) return value
  throw new ConfigError(
    `submit() cannot send the ${tagOf(value)} at "${key}" as JSON. Pass plain data, or a FormData for files.`,
  )
}
