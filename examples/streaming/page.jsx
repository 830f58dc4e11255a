import { useState } from 'react'
import { createRoot } from 'react-dom/client'
import { useOutput } from 'trueshape/react'
import { Invoice, ORDER } from './invoice.mjs'

function Page() {
  const [order, setOrder] = useState(ORDER)
  const { partial, output, error, isLoading, submit, stop } = useOutput({
    api: '/api/invoice',
    schema: Invoice,
  })
  // A draft is only shown. Money is added up from the validated answer alone.
  const invoice = output ?? partial
  const total = output?.lines.reduce((sum, line) => sum + line.quantity * line.unitPrice, 0)

  return (
    <>
      <h1>Order to invoice</h1>
      <textarea aria-label="Order" value={order} onChange={(e) => setOrder(e.target.value)} />
      <nav>
        <button type="button" onClick={() => submit({ order })}>
          Write invoice
        </button>
        <button type="button" onClick={stop} disabled={!isLoading}>
          Stop
        </button>
        <span role="status">{isLoading ? 'Writing' : output ? 'Validated' : 'Ready'}</span>
      </nav>
      {error && <p role="alert">{error.message}</p>}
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

createRoot(/** @type {HTMLElement} */ (document.querySelector('main'))).render(<Page />)
