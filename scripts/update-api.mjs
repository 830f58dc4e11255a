import { mkdirSync, writeFileSync } from 'node:fs'
import { buildPackage } from './build/package.mjs'
import { main } from './lib/commands.mjs'
import { inProject } from './lib/paths.mjs'
import { installDependencies } from './setup/dependencies.mjs'

await main(async () => {
  await Promise.all([buildPackage(), installDependencies('tests/package')])
  const { apiReports } = await import('../tests/package/api-report.mjs')
  mkdirSync(inProject('api'), { recursive: true })
  for (const { file, text } of apiReports()) writeFileSync(inProject(file), text)
})
