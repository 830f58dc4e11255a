import { useChat } from '@ai-sdk/react'
import { lastAssistantMessageIsCompleteWithApprovalResponses } from 'ai'
import { useEffect, useRef, useState } from 'react'
import { createRoot } from 'react-dom/client'
import { Message } from './message.jsx'
import { loadMessages, useRecovery } from './recovery.js'

const SUGGESTIONS = [
  ['Where is order 1057?', 'A tool'],
  ['A mug in order 1042 arrived cracked. Can I have a refund?', 'A handoff and an approval'],
  ['My card is 4242 4242 4242 4242', 'A guardrail'],
]

function Support({ stored, isScripted }) {
  const chat = useChat({
    id: 'support',
    messages: stored,
    resume: true,
    sendAutomaticallyWhen: lastAssistantMessageIsCompleteWithApprovalResponses,
  })
  const { messages, status } = chat
  const [draft, setDraft] = useState('')
  const [notice, setNotice] = useRecovery(chat, setDraft)
  const [decision, setDecision] = useState()
  const box = useRef(null)
  const scroller = useRef(null)
  const isReplying = status === 'submitted' || status === 'streaming'
  const isReady = status === 'ready'

  const decided = messages
    .at(-1)
    ?.parts.find(({ toolCallId }) => decision && toolCallId === decision.id)
  const isOverruled =
    decided?.state.startsWith('output') && decision.approved === (decided.state === 'output-denied')

  // A tap must not bring up a phone's keyboard, but a key must not leave the focus on nothing.
  const keepFocus = (event) => event.detail === 0 && box.current.focus()

  function send(text) {
    setNotice('')
    scroller.current.scrollTop = 0
    chat.sendMessage({ text })
  }

  function submit(event) {
    event.preventDefault()
    if (!isReady || !draft.trim()) return
    send(draft.trim())
    setDraft('')
  }

  function decide(event, id, approved) {
    keepFocus(event)
    setNotice('')
    setDecision({ id, approved })
    chat.addToolApprovalResponse({ id, approved })
  }

  // The run outlives the connection, so useChat's own stop() would not end it.
  function stop(event) {
    keepFocus(event)
    fetch('/api/chat/support/stream', { method: 'DELETE' }).catch(() => {})
  }

  function startOver() {
    if (!confirm('Start as a new customer? You cannot come back to this chat or its refunds.'))
      return
    fetch('/api/customer', { method: 'POST' }).then(
      () => location.reload(),
      () => setNotice('The server cannot be reached.'),
    )
  }

  useEffect(() => {
    if (matchMedia('(pointer: fine)').matches) box.current.focus()
  }, [])

  return (
    <>
      <header>
        <span className="logo" aria-hidden="true">
          K
        </span>
        <div>
          <h1>Kiln support</h1>
          <p>{isScripted ? 'Scripted demo' : 'Demo on your model'}</p>
        </div>
        <button type="button" onClick={startOver}>
          New chat
        </button>
      </header>

      <main ref={scroller}>
        {messages.length === 0 && (
          <section className="welcome">
            <h2>How can we help?</h2>
            <p>Reload at any time. If the server restarts, only a reply in progress is cut off.</p>
            {SUGGESTIONS.map(([text, shows]) => (
              <button
                key={text}
                type="button"
                disabled={!isReady}
                onClick={(event) => {
                  keepFocus(event)
                  send(text)
                }}
              >
                {text} <small>{shows}</small>
              </button>
            ))}
          </section>
        )}
        <div role="log" aria-label="Conversation" aria-busy={!isReady}>
          {messages.map((message) => (
            <Message
              key={message.id}
              message={message}
              isLast={message === messages.at(-1)}
              decide={isReady ? decide : undefined}
            />
          ))}
          {isReplying && <span className="typing" role="img" aria-label="Replying" />}
        </div>
      </main>

      <footer>
        <p role="alert">{isOverruled ? 'This refund was decided in another tab.' : notice}</p>
        <form onSubmit={submit}>
          <textarea
            ref={box}
            rows={1}
            aria-label="Message"
            placeholder="Write a message"
            enterKeyHint="send"
            value={draft}
            onChange={(event) => setDraft(event.target.value)}
            onKeyDown={(event) => {
              const { key, shiftKey, isComposing } = event.nativeEvent
              if (key === 'Enter' && !shiftKey && !isComposing) submit(event)
            }}
          />
          {isReplying && (
            <button type="button" onClick={stop}>
              Stop
            </button>
          )}
          <button type="submit" className="primary" aria-disabled={!isReady || !draft.trim()}>
            Send
          </button>
        </form>
      </footer>
    </>
  )
}

const app = document.getElementById('app')
const stored = await loadMessages(() => {
  app.textContent = 'The conversation cannot be loaded. Trying again…'
})
createRoot(app).render(<Support stored={stored} isScripted={app.dataset.model === 'script'} />)
