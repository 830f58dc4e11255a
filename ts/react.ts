'use client'

import { useCallback, useEffect, useRef, useState } from 'react'
import { followRun } from './client/read-output-stream.js'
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
  headers?: HeadersInit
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
   * Posts `body` as JSON, or as it is if it is `FormData`, `URLSearchParams` or a `Blob`. It stops
   * any earlier request, and never rejects: see `error`.
   */
  submit: (body?: unknown) => Promise<void>
  /** Closes the connection, which aborts the model call. `partial` stays as it is. */
  stop: () => void
}

type State<Schema extends StandardSchema> = Omit<UseOutputResult<Schema>, 'submit' | 'stop'>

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

  const submit = useCallback(async (body: unknown = {}) => {
    request.current?.abort()
    request.current = new AbortController()
    const { signal } = request.current
    const update = (change: Partial<State<Schema>>) => {
      if (!signal.aborted) setState((before) => ({ ...before, ...change }))
    }

    update({ ...IDLE, isLoading: true })
    try {
      const { schema, limits } = latest.current
      const { log, result, abort } = followRun(post(latest.current, body, signal), schema, limits)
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

  useEffect(() => stop, [stop])
  return { ...state, submit, stop }
}

function post(
  { api, credentials, fetch = globalThis.fetch, ...options }: UseOutputOptions<StandardSchema>,
  body: unknown,
  signal: AbortSignal,
): Promise<Response> {
  const headers = new Headers(options.headers)
  // As JSON, each of these would be `{}`.
  const isRaw = body instanceof FormData || body instanceof URLSearchParams || body instanceof Blob
  if (!isRaw && !headers.has('content-type')) headers.set('content-type', 'application/json')
  const sent = isRaw ? body : JSON.stringify(body)
  return fetch(api, { method: 'POST', headers, credentials, body: sent, signal })
}
