import type { CallScreen } from '../../wasm/calls.js'
import type { Tap } from './relay.js'

/** A tap that never sees the markup of calls in the text. */
export function screenedTap(tap: Tap, screen: CallScreen): Tap {
  const pass = (text: string) => (text ? tap.push({ type: 'text', text }) : undefined)
  return {
    push: (delta) => (delta.type === 'text' ? pass(screen.push(delta.text)) : tap.push(delta)),
    finish(response) {
      pass(screen.end())
      tap.finish(response)
    },
    close: () => tap.close(),
  }
}
