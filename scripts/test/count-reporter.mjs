/** A reporter for `node --test` that writes the counts as JSON. */
export default async function* countReporter(events) {
  const counts = { passed: 0, failed: 0, skipped: [] }
  for await (const { type, data } of events) {
    if (type !== 'test:pass' && type !== 'test:fail') continue
    if (data.skip || data.todo) counts.skipped.push(`${data.name} (${data.skip || 'to do'})`)
    else if (data.details.type !== 'suite') counts[type === 'test:pass' ? 'passed' : 'failed']++
  }
  yield JSON.stringify(counts)
}
