import { pathOf, type ReportedIssue } from './reported.js'

/** All that Zod says for a union, for a refinement with no message, and in Zod Mini for anything. */
export const BARE_MESSAGE = 'Invalid input'

const MAX_JOINED = 10

/** The validator's own message, with whatever a model would still need in order to act on it. */
export function messageOf(issue: ReportedIssue): string {
  const message = String(issue.message)
  const { code, expected } = issue
  // JSON has no dates, so "expected date, received string" would leave a model no way out.
  if (expectsDate(issue)) {
    return `${message}: write a real ISO 8601 date, such as "2030-01-31" or "2030-01-31T09:30:00Z"`
  }
  if (issue.type === 'strict_object' && expected === 'never' && message.startsWith('Invalid key')) {
    return 'Unknown key: remove it'
  }
  if (code === 'invalid_key' && issue.issues) {
    return `Invalid key: ${issue.issues.map(messageOf).join('; ')}`
  }
  // The branches of Valibot's async unions cannot be told apart, so all their issues are given.
  if (issue.type === 'union' && issue.issues && !issue.errors) {
    const inners = issue.issues
      .slice(0, MAX_JOINED)
      .map((inner) => `${pathOf(inner).join('.') || 'the value'}: ${messageOf(inner)}`)
    return `${message}. Its branches found: ${inners.join('; ')}`
  }
  const detail = message === BARE_MESSAGE && zodDetail(issue)
  return detail ? `${message}: ${detail}` : message
}

/** For a schema with no JSON Schema, which cannot be sent to a model, so only a program sees this. */
export function withDateCure(issue: ReportedIssue): ReportedIssue {
  if (!expectsDate(issue)) return issue
  const cure =
    'A string becomes a Date only where the schema has a JSON Schema: wrap it in withJsonSchema'
  return { path: issue.path, message: `${issue.message}. ${cure}` }
}

function expectsDate({ expected }: ReportedIssue): boolean {
  return /^(a )?date$/i.test(String(expected))
}

/** The values that an issue says are allowed, as JSON. */
export function listValues(values: readonly unknown[]): string {
  return values
    .map((value) => (typeof value === 'string' ? JSON.stringify(value) : `${value}`))
    .join(', ')
}

function zodDetail(issue: ReportedIssue): string | undefined {
  const { values = issue.options, inclusive } = issue
  const subject = /string|array/.test(issue.origin ?? '') ? 'a length' : 'a value'
  if (values) return `expected one of ${listValues(values)}`
  switch (issue.code) {
    case 'invalid_type':
      return `expected ${issue.expected}`
    case 'too_small':
      return `expected ${subject} ${inclusive ? '>=' : '>'} ${issue.minimum}`
    case 'too_big':
      return `expected ${subject} ${inclusive ? '<=' : '<'} ${issue.maximum}`
    case 'invalid_format':
      return issue.format === 'regex'
        ? `must match ${issue.pattern}`
        : `expected the format ${issue.format}`
    case 'not_multiple_of':
      return `expected a multiple of ${issue.divisor}`
    case 'unrecognized_keys':
      return `remove the keys ${listValues(issue.keys ?? [])}`
    case 'invalid_union':
      return inclusive === false
        ? 'must fit exactly one branch of the union, not several'
        : undefined
    case 'custom':
      return 'a custom check refused this value'
    default:
      return undefined
  }
}
