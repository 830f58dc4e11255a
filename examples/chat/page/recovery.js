import { useEffect, useEffectEvent, useState } from 'react'

const RETRY_MS = 500

const CAUSES = new Map([
  ['guardrail_blocked', 'Please do not send card numbers.'],
  ['aborted', 'Stopped.'],
  ['already_sent', 'That message was sent before.'],
  ['conversation_changed', 'The conversation went on in another tab.'],
])

/** The conversation as the server has it. If the server is away, this waits until it is back. */
export async function loadMessages(onWait) {
  for (;;) {
    try {
      const response = await fetch('/api/chat')
      if (response.ok) return await response.json()
    } catch {
      // Asked again below.
    }
    onWait()
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS))
  }
}

/**
 * After an error the page may show what the server did not keep, or lack what it did. So this loads
 * the conversation again, and puts a message that was not kept back in the box. It gives a notice.
 */
export function useRecovery({ error, messages, setMessages, resumeStream }, setDraft) {
  const [notice, setNotice] = useState('')

  const recover = useEffectEvent(async () => {
    const stored = await loadMessages(() => setNotice('The connection is lost. Trying again…'))
    const question = messages.findLast(({ role }) => role === 'user')
    const isLost = question && !stored.some(({ id }) => id === question.id)
    if (isLost) setDraft((draft) => `${question.parts[0].text}\n${draft}`.trim())
    const cause = CAUSES.get(error.message.split(':')[0]) ?? 'The reply was cut off.'
    const state = isLost
      ? 'Your message was not saved, and is back in the box.'
      : 'What you see is up to date.'
    setNotice(`${cause} ${state}`)
    setMessages(stored)
    await resumeStream()
  })

  useEffect(() => {
    if (error) recover()
  }, [error])

  return [notice, setNotice]
}
