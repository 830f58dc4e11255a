import { readFileSync, rmSync, writeFileSync } from 'node:fs'
import { availableParallelism } from 'node:os'
import { dirname } from 'node:path'
import { attempt, findProgram } from '../lib/commands.mjs'
import { inProject } from '../lib/paths.mjs'
import { listFiles } from '../lib/stamp.mjs'
import { findChromium } from '../setup/chromium.mjs'
import { useWasmBindgen, useWasmPack, WASM_TARGET } from '../setup/rust.mjs'
import { CannotRun } from './report.mjs'

/** The exit code has the last word, and a run of no tests is no pass. */
function settle(code, counts) {
  const broken = code !== 0 || counts.passed + (counts.skipped?.length ?? 0) === 0
  return { ...counts, failed: Math.max(counts.failed, broken ? 1 : 0) }
}

/** Commands that each count as one test. */
async function checks(...commands) {
  const counts = { passed: 0, failed: 0 }
  for (const [command, ...args] of commands) {
    counts[(await attempt(command, args)).code === 0 ? 'passed' : 'failed']++
  }
  return counts
}

async function rustTests(command, args, options) {
  const { code, stdout } = await attempt(command, args, options)
  const counts = { passed: 0, failed: 0 }
  for (const [, passed, failed] of stdout.matchAll(/test result: .* (\d+) passed; (\d+) failed/g)) {
    counts.passed += Number(passed)
    counts.failed += Number(failed)
  }
  return settle(code, counts)
}

/** Runs test files with `node --test`. */
export async function nodeTests(files, { concurrency = availableParallelism() } = {}) {
  const counts = inProject('build', `test-counts-${process.pid}.json`)
  const { code } = await attempt(process.execPath, [
    ...['--test', `--test-concurrency=${concurrency}`],
    ...['--test-reporter=spec', '--test-reporter-destination=stdout'],
    '--test-reporter=./scripts/test/count-reporter.mjs',
    `--test-reporter-destination=${counts}`,
    ...files,
  ])
  const result = settle(code, JSON.parse(readFileSync(counts, 'utf8')))
  rmSync(counts)
  return result
}

/** The test files under a folder. */
export const testFiles = (folder) => listFiles(folder).filter((file) => file.endsWith('.test.mjs'))

/** These need a model or other runtimes, and have commands of their own. */
const isRunApart = (path) => /^tests\/(live|runtimes)\//.test(path)

const named = (name, folders) =>
  folders.flatMap(listFiles).filter((file) => file.endsWith(`/${name}`) && !isRunApart(file))

/** The folders of tests and examples that have dependencies of their own. */
export const manifestFolders = () => named('package-lock.json', ['tests', 'examples']).map(dirname)

const FUZZ = ['--manifest-path', 'fuzz/Cargo.toml']

const tool = (name) => inProject('node_modules/.bin', name)
const tsc = (config) => [tool('tsc'), '--project', config]
const clippy = (...args) => ['cargo', 'clippy', '--quiet', ...args, '--', '-D', 'warnings']
const wasmClippy = (feature) =>
  clippy('--lib', '--target', WASM_TARGET, '--no-default-features', '--features', feature)

/** Builds the fuzz targets without running them, so that they keep up with the crate. */
function buildFuzzTargets() {
  if (!findProgram('c++')) throw new CannotRun('install a C++ compiler, for libFuzzer')
  const args = [...FUZZ, '--target-dir', process.env.CARGO_TARGET_DIR ?? 'target']
  return checks(['cargo', 'build', '--quiet', ...args], clippy(...args))
}

async function browserTests() {
  const chromedriver = findProgram('chromedriver')
  if (!findChromium() || !chromedriver) throw new CannotRun('install Chromium and chromedriver')
  await useWasmBindgen()
  await useWasmPack()
  const args = ['test', '--headless', '--chrome', '--chromedriver', chromedriver]
  return rustTests('wasm-pack', [...args, '--mode', 'no-install', '--', '--test', 'wasm'], {
    env: { WASM_BINDGEN_TEST_WEBDRIVER_JSON: writeWebDriverSettings() },
  })
}

function writeWebDriverSettings() {
  const args = ['--disable-background-networking', '--disable-component-update', '--disable-quic']
  const path = inProject('build/webdriver.json')
  writeFileSync(path, JSON.stringify({ 'goog:chromeOptions': { binary: findChromium(), args } }))
  return path
}

/** What `npm test` runs, by name. */
export const SUITES = {
  rustfmt: () => checks(['cargo', 'fmt', '--check'], ['cargo', 'fmt', '--check', ...FUZZ]),
  clippy: () =>
    checks(
      clippy('--all-targets', '--all-features'),
      ...['core', 'validate', 'evidence'].map(wasmClippy),
    ),
  biome: () => checks([tool('biome'), 'ci', '--error-on-warnings']),
  tsc: () => checks(...['tsconfig.json', ...named('tsconfig.json', ['ts', 'examples'])].map(tsc)),
  rust: () => rustTests('cargo', ['test', '--quiet', '--no-fail-fast', '--all-features']),
  fuzz: buildFuzzTargets,
  'wasm-pack': browserTests,
  node: () => nodeTests(testFiles('tests').filter((file) => !isRunApart(file))),
}
