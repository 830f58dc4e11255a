// A component that submits when it mounts, under StrictMode. The test answers each request.
import { StrictMode, useEffect, useRef } from 'react'
import { flushSync } from 'react-dom'
import { createRoot } from 'react-dom/client'
import { useOutput } from 'trueshape/react'
import { z } from 'zod'

function Answer({ isGuarded, options }) {
  const hook = useOutput({ api: '/api', schema: z.string(), ...options })
  const { submit, partial, output, error, isLoading } = hook
  const hasAsked = useRef(false)
  useEffect(() => {
    if (!(isGuarded && hasAsked.current)) submit()
    hasAsked.current = true
  }, [submit, isGuarded])
  window.hook = hook
  return JSON.stringify({ partial, output, error: error?.message, isLoading })
}

const root = createRoot(document.querySelector('main'))

window.unmount = () => flushSync(() => root.render(null))

window.mount = (isGuarded, options) => {
  window.unmount()
  window.requests = []
  async function fetch(_url, { signal }) {
    const { readable, writable } = new TextEncoderStream()
    const writer = writable.getWriter()
    const send = (event) => void writer.write(`data: ${JSON.stringify(event)}\n\n`)
    window.requests.push({ signal, send })
    return new Response(readable)
  }
  root.render(
    <StrictMode>
      <Answer isGuarded={isGuarded} options={{ fetch, ...options }} />
    </StrictMode>,
  )
}
