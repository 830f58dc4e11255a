import { mkdirSync, readFileSync } from 'node:fs'
import { CompilerState, Extractor, ExtractorConfig } from '@microsoft/api-extractor'
import { inProject } from '../../scripts/lib/paths.mjs'

const { exports } = JSON.parse(readFileSync(inProject('package.json'), 'utf8'))
const entries = Object.entries(exports).filter(([, conditions]) => conditions.types)

function configure(name, declarations) {
  const silent = { default: { logLevel: 'none' } }
  return ExtractorConfig.prepare({
    packageJsonFullPath: inProject('package.json'),
    configObject: {
      projectFolder: inProject(),
      mainEntryPointFilePath: declarations,
      newlineKind: 'lf',
      compiler: {
        overrideTsconfig: {
          compilerOptions: { module: 'NodeNext', target: 'ESNext', strict: true, types: [] },
          files: [declarations],
        },
      },
      apiReport: {
        enabled: true,
        reportFileName: name,
        reportFolder: inProject('build/api'),
        reportTempFolder: inProject('build/api/temp'),
        // A type that is reached but not exported is as public as any other.
        includeForgottenExports: true,
      },
      messages: { extractorMessageReporting: silent, tsdocMessageReporting: silent },
    },
  })
}

/** Each entry's public declarations, as API Extractor reports them, and their checked-in `file`. */
export function apiReports() {
  mkdirSync(inProject('build/api'), { recursive: true })
  const roots = entries.map(([, { types }]) => inProject(types.default))
  let compilerState
  return entries.map(([subpath], index) => {
    const name = subpath === '.' ? 'trueshape' : subpath.slice(2)
    const config = configure(name, roots[index])
    compilerState ??= CompilerState.create(config, { additionalEntryPoints: roots })
    const messageCallback = (message) => {
      message.handled = message.logLevel !== 'error'
    }
    const options = { localBuild: true, compilerState, messageCallback }
    if (!Extractor.invoke(config, options).succeeded) throw new Error(`No report for ${name}.`)
    const text = readFileSync(inProject('build/api', `${name}.api.md`), 'utf8')
    return { file: `api/${name}.api.md`, text }
  })
}
