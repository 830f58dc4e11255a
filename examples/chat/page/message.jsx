const dollars = new Intl.NumberFormat('en-US', { style: 'currency', currency: 'USD' })

const REFUND_STATES = {
  'approval-requested': 'Needs your approval',
  'approval-responded': 'Sending your answer…',
  'input-available': 'Working…',
  'output-available': 'Paid',
  'output-denied': 'Declined',
}

/** By a call's `errorText`. One whose outcome is unknown must not read as unpaid. */
const REFUND_ERRORS = {
  'Not run.': 'Not paid',
  'Failed.': 'Failed',
  'Outcome unknown.': 'May have been paid',
}

/** `decide` is absent while the page is busy. */
export function Message({ message: { role, parts }, isLast, decide }) {
  return (
    <article className={role} aria-label={role === 'user' ? 'You' : 'Kiln'}>
      {parts.map((part, index) => (
        <Part key={index} part={part} isLast={isLast} decide={decide} />
      ))}
    </article>
  )
}

function Part({ part, isLast, decide }) {
  const hasFailed = part.state === 'output-error'
  switch (part.type) {
    case 'text':
      return <p dir="auto">{part.text}</p>
    case 'tool-look_up_order':
      return (
        <div className="step" data-state={part.state}>
          {hasFailed ? 'Could not look up' : 'Looked up'} order {String(part.input.order ?? '')}
        </div>
      )
    case 'tool-transfer_to_billing':
      return hasFailed ? null : <div className="handoff">Billing joined the chat</div>
    case 'tool-refund':
      return <Refund part={part} isLast={isLast} decide={decide} />
    default:
      return null
  }
}

function Refund({
  part: { state: given, input, approval, errorText = 'Not run.' },
  isLast,
  decide,
}) {
  // A new message closes the calls that wait, but no stream can change an earlier message.
  const state = !isLast && given.startsWith('approval') ? 'output-error' : given
  return (
    <section className="refund" data-state={state} aria-label="Refund">
      <div>
        <h2>Refund {Number.isFinite(input.cents) && dollars.format(input.cents / 100)}</h2>
        <span className="badge">{REFUND_STATES[state] ?? REFUND_ERRORS[errorText]}</span>
      </div>
      <span>
        Order {String(input.order ?? '')} · {String(input.reason ?? '')}
      </span>
      {state === 'approval-requested' && (
        <div>
          <button
            type="button"
            className="primary"
            disabled={!decide}
            onClick={(event) => decide(event, approval.id, true)}
          >
            Approve
          </button>
          <button
            type="button"
            disabled={!decide}
            onClick={(event) => decide(event, approval.id, false)}
          >
            Decline
          </button>
        </div>
      )}
    </section>
  )
}
