import { CallError, networkError } from './call-error.js'

/** Gives a body's text to `take` until it ends or `take` returns true, then lets the body go. */
export async function readBody(
  response: Response,
  maxBytes: number,
  signal: AbortSignal | undefined,
  take: (text: string) => boolean,
): Promise<void> {
  const reader = response.body?.getReader()
  if (!reader) return
  const release = () => void reader.cancel().catch(() => {})
  const decoder = new TextDecoder()
  signal?.addEventListener('abort', release)
  try {
    signal?.throwIfAborted()
    if (Number(response.headers.get('content-length')) > maxBytes) throw tooLarge(maxBytes)
    for (let received = 0; ; ) {
      const { value } = await reader.read().catch((cause) => {
        throw networkError(cause, 'The connection broke before the reply was finished. Try again.')
      })
      signal?.throwIfAborted()
      received += value?.length ?? 0
      if (received > maxBytes) throw tooLarge(maxBytes)
      if (take(decoder.decode(value, { stream: value !== undefined })) || !value) return
    }
  } finally {
    signal?.removeEventListener('abort', release)
    release()
  }
}

function tooLarge(maxBytes: number): CallError {
  const summary = `The response is over ${maxBytes} bytes. Raise \`maxResponseBytes\`.`
  return new CallError('response_too_large', false, summary)
}
