import { homedir } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'

const root = fileURLToPath(new URL('../..', import.meta.url))
const cache = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'trueshape')

/** A path in the project. */
export const inProject = (...parts) => join(root, ...parts)

/** A path in the user's cache folder, where clones and git installs share their tools. */
export const inCache = (...parts) => join(cache, ...parts)
