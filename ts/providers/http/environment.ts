/** An environment variable's value, unless it is blank or the runtime has none. */
export function readVariable(name: string): string | undefined {
  const { process } = globalThis as { process?: { env?: Record<string, string | undefined> } }
  try {
    return process?.env?.[name]?.trim() || undefined
  } catch {
    // Deno throws without `--allow-env`, which a program that passes its key has no use for.
    return undefined
  }
}
