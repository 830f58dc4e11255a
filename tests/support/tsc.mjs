import assert from 'node:assert/strict'
import { attempt } from '../../scripts/lib/commands.mjs'
import { inProject } from '../../scripts/lib/paths.mjs'

/** Fails with the compiler's messages unless the project of a tsconfig file compiles. */
export async function assertCompiles(tsconfig) {
  const args = [inProject('node_modules/typescript/bin/tsc'), '--project', tsconfig]
  const { code, output } = await attempt(process.execPath, args, { quiet: true })
  assert.ok(code === 0, output)
}
