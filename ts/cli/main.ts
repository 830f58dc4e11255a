#!/usr/bin/env node
import { createRequire } from 'node:module'
import { evalCommand } from './eval/command.js'
import { EXIT, InputError, reportError } from './exit.js'
import { extractCommand } from './extract.js'
import { HELP } from './help.js'
import { parseCommand } from './parse.js'
import { flushed, print } from './terminal.js'

const COMMANDS = new Map([
  ['parse', parseCommand],
  ['extract', extractCommand],
  ['eval', evalCommand],
])

async function run([name, ...args]: string[]): Promise<number> {
  const command = COMMANDS.get(name ?? '')
  if (command) return command(args)
  switch (name) {
    case 'help':
    case '--help':
    case '-h':
      if (COMMANDS.has(args[0] ?? '')) return run([...args, '--help'])
      await print(HELP)
      return EXIT.done
    case '--version':
    case '-v':
      await print(createRequire(import.meta.url)('trueshape/package.json').version)
      return EXIT.done
    case undefined:
      console.error(HELP)
      return EXIT.badInput
    default:
      // What was typed is not quoted, since it may be an option that holds a key.
      throw new InputError(
        'The first argument must be parse, extract or eval. See trueshape --help.',
      )
  }
}

// A reader that has seen enough, such as `head`, closes the pipe.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code === 'EPIPE') process.exit(EXIT.closedPipe)
  process.exit(reportError(new InputError(`Cannot write the result: ${error.message}`)))
})
// Work goes on when nobody is left to read its progress.
process.stderr.on('error', () => {})

const code = await run(process.argv.slice(2)).catch(reportError)
await flushed()
// A schema's module may have left a timer or a connection open.
process.exit(code)
