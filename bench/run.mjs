// `npm run bench [-- SECTION...]`. The method is in docs/benchmarks.md.
import { main, progress } from '../scripts/lib/commands.mjs'
import { prepare } from './lib/prepare.mjs'
import { hardware, tally, versions } from './lib/report.mjs'

const SECTIONS = [
  'clean',
  'chromium',
  'mend',
  'json-schema',
  'start-up',
  'agent',
  'sessions',
  'memory',
  'stream',
  'stream-growth',
  'stream-memory',
  'linear',
  'growth-validators',
  'growth-held',
  'limits',
  'long-answers',
  'prompt-tokens',
  'prompt-model',
  'evidence',
  'evidence-speed',
  'statements',
  'doubts',
  'compare',
  'second-reading',
  'pdf',
  'pdf-speed',
]

const PEERS = [
  'zod',
  'ai',
  '@ai-sdk/openai',
  'jsonrepair',
  '@typia/utils',
  '@cfworker/json-schema',
  'jsonriver',
  'gpt-tokenizer',
]

await main(async () => {
  const chosen = process.argv.slice(2).filter((word) => word !== '--no-build')
  const unknown = chosen.find((name) => !SECTIONS.includes(name))
  if (unknown)
    throw new Error(`There is no section "${unknown}". Choose from: ${SECTIONS.join(', ')}.`)

  await prepare()
  console.log(`${hardware()}. ${versions(PEERS)}.\n`)
  for (const name of chosen.length > 0 ? chosen : SECTIONS) {
    progress(name)
    await (await import(`./sections/${name}.mjs`)).run()
  }
  console.log(`Targets: ${tally.met} met, ${tally.missed} missed.`)
})
