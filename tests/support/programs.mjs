export { findProgram } from '../../scripts/lib/commands.mjs'
export { findRuntime } from '../../scripts/setup/runtimes.mjs'
