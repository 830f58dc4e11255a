import { useState } from 'react'
import { createRoot } from 'react-dom/client'
import { useOutput } from 'trueshape/react'
import { explain, fetchOrExplain } from './errors.mjs'
import { Invoice, ORDER } from './invoice.mjs'

/** @param {{ isScripted: boolean }} props */
function Page({ isScripted }) {
  const [order, setOrder] = useState(ORDER)
  const [hasAsked, setHasAsked] = useState(false)
  const { partial, output, error, isLoading, submit, stop } = useOutput({
    api: '/api/invoice',
    schema: Invoice,
    fetch: fetchOrExplain,
  })
  // A draft is only shown. Money is added up from the validated answer alone.
  const invoice = output ?? partial
  const total = output?.lines.reduce((sum, line) => sum + line.quantity * line.unitPrice, 0)

  function write() {
    setHasAsked(true)
    submit({ order })
  }

  function status() {
    if (isLoading) return 'Writing'
    if (output) return 'Validated'
    if (error) return 'Failed'
    if (partial) return 'Stopped midway'
    return hasAsked ? 'Stopped' : 'Ready'
  }

  return (
    <>
      <h1>Order to invoice</h1>
      {isScripted && (
        <p role="note">
          No model is connected, so this plays a scripted reply to the order below. To write your
          own, start the server with <code>TRUESHAPE_BASE_URL</code> and{' '}
          <code>TRUESHAPE_MODEL</code> set.
        </p>
      )}
      <textarea
        aria-label="Order"
        readOnly={isScripted}
        value={order}
        onChange={(e) => setOrder(e.target.value)}
      />
      <nav>
        <button type="button" onClick={write}>
          Write invoice
        </button>
        <button type="button" onClick={stop} disabled={!isLoading}>
          Stop
        </button>
        <span role="status">{status()}</span>
      </nav>
      {error && <p role="alert">{explain(error)}</p>}
      {invoice && (
        <article className={output ? undefined : 'draft'}>
          <h2>{invoice.customer}</h2>
          <table>
            <thead>
              <tr>
                <th>Item</th>
                <th>Quantity</th>
                <th>Price</th>
              </tr>
            </thead>
            <tbody>
              {invoice.lines?.map((line, index) => (
                <tr key={index}>
                  <td>{line.description}</td>
                  <td>{line.quantity}</td>
                  <td>{line.unitPrice?.toFixed(2)}</td>
                </tr>
              ))}
            </tbody>
          </table>
          <p>{invoice.note}</p>
          {total !== undefined && <strong>Total {total.toFixed(2)}</strong>}
        </article>
      )}
    </>
  )
}

const main = /** @type {HTMLElement} */ (document.querySelector('main'))
createRoot(main).render(<Page isScripted={'scripted' in main.dataset} />)
