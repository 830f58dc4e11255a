import type { AnyOptions } from './options.js'

/** The settings that an agent was made with. One of another copy of the package has none here. */
export const agentConfigs = new WeakMap<object, AnyOptions>()
