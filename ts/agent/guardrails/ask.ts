// One guardrail's verdict on one value, with its event and its span.
import { GuardrailError, type GuardrailStage } from '../../errors.js'
import type { Settings } from '../config/settings.js'
import type { Run } from '../run.js'
import { traceGuardrail } from '../telemetry/tracing.js'
import type { AnyGuardrail } from './guardrail.js'

const VERDICT_KEYS = ['allow', 'replace', 'reject']

/** How the guardrails of one stage are asked, and what their replacements do. */
export interface StageRules<Subject> {
  stage: GuardrailStage
  toolCallId?: string
  /** Calls the guardrail's `check`, and gives what that gave. */
  ask(check: (value: unknown, details?: object) => unknown, subject: Subject): unknown
  /** Validates a replacement, and throws if it cannot be used. */
  replace(replacement: unknown, subject: Subject): Subject | Promise<Subject>
}

/** The guardrails of these agents, each once. */
export function guardrailsOf(agents: readonly Settings[], stage: GuardrailStage): AnyGuardrail[] {
  return [...new Set(agents.flatMap<AnyGuardrail>((agent) => agent[`${stage}Guardrails`] ?? []))]
}

/**
 * Takes a subject through guardrails in order, each seeing what the one before left. Throws a
 * `GuardrailError` for the first that blocks it.
 */
export async function passGuardrails<Subject>(
  run: Run,
  guardrails: readonly AnyGuardrail[],
  subject: Subject,
  rules: StageRules<Subject>,
): Promise<Subject> {
  const { stage, toolCallId } = rules
  let passed = subject
  for (const guardrail of guardrails) {
    const about = { stage, guardrailName: guardrail.name, ...(toolCallId && { toolCallId }) }
    const before = passed
    try {
      await traceGuardrail(run, about, async () => {
        passed = await verdictOf(run, guardrail, before, rules)
        return passed === before ? 'allow' : 'replace'
      })
    } catch (error) {
      if (error instanceof GuardrailError) {
        const { reason, cause } = error
        run.emit({ type: 'guardrail.triggered', ...about, action: 'reject', reason, cause })
      }
      throw error
    }
    if (passed !== before) run.emit({ type: 'guardrail.triggered', ...about, action: 'replace' })
  }
  return passed
}

async function verdictOf<Subject>(
  { settings: { context }, scope }: Run,
  guardrail: AnyGuardrail,
  subject: Subject,
  { stage, ask, replace }: StageRules<Subject>,
): Promise<Subject> {
  const blocked = (why: string, details: { reason?: string; cause?: unknown }) =>
    new GuardrailError(`The ${stage} guardrail ${JSON.stringify(guardrail.name)} ${why}`, {
      stage,
      guardrailName: guardrail.name,
      ...details,
    })
  const check = (value: unknown, details?: object) =>
    guardrail.check(value as never, { ...details, context, signal: scope.signal } as never)
  let verdict: { allow?: unknown; replace?: unknown; reject?: unknown }
  try {
    verdict = Object(await ask(check, subject))
    if (scope.reason) throw scope.reason
    // A misspelt `replace` must not let the original through.
    const hasStrayKey = Object.keys(verdict).some((key) => !VERDICT_KEYS.includes(key))
    if (verdict.reject === undefined && (verdict.allow !== true || hasStrayKey)) {
      throw new TypeError("`check` must return { allow: true, replace? } or { reject: 'why' }.")
    }
    if (verdict.reject === undefined) return await replace(verdict.replace, subject)
  } catch (cause) {
    throw scope.reason ?? blocked('failed, which blocks; see `cause`.', { cause })
  }
  // The reason may quote the user or the model, so it stays out of the message, which is logged.
  throw blocked(`rejected the ${stage}; see \`reason\`.`, { reason: String(verdict.reject) })
}
