import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { availableParallelism } from 'node:os'
import { dirname } from 'node:path'
import { attempt, findProgram } from '../lib/commands.mjs'
import { inProject } from '../lib/paths.mjs'
import { listFiles } from '../lib/stamp.mjs'
import { findChromium } from '../setup/chromium.mjs'
import { findFirefox, geckodriver, OFFLINE_PREFERENCES } from '../setup/firefox.mjs'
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

/** Runs test files with `node --test`. One more than there are cores run at once, since many wait. */
async function nodeTests(files, { concurrency = availableParallelism() + 1, flags = [] } = {}) {
  const counts = inProject('build', `test-counts-${process.pid}.json`)
  const { code } = await attempt(process.execPath, [
    ...['--test', `--test-concurrency=${concurrency}`, ...flags],
    ...['--test-reporter=spec', '--test-reporter-destination=stdout'],
    '--test-reporter=./scripts/test/count-reporter.mjs',
    `--test-reporter-destination=${counts}`,
    ...files,
  ])
  const result = settle(code, JSON.parse(readFileSync(counts, 'utf8')))
  rmSync(counts)
  return result
}

/** The test files at or under a path. */
const testFiles = (folder) => listFiles(folder).filter((file) => file.endsWith('.test.mjs'))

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

/** Runs `tests/wasm.rs` in a browser. `flags` name it and its driver to wasm-pack. */
async function wasmTests(flags, capabilities) {
  await useWasmBindgen()
  await useWasmPack()
  const settings = inProject('build/webdriver.json')
  mkdirSync(dirname(settings), { recursive: true })
  writeFileSync(settings, JSON.stringify(capabilities))
  const args = ['test', '--headless', ...flags, '--mode', 'no-install', '--', '--test', 'wasm']
  return rustTests('wasm-pack', args, { env: { WASM_BINDGEN_TEST_WEBDRIVER_JSON: settings } })
}

async function wasmTestsInChromium() {
  const [binary, driver] = [findChromium(), findProgram('chromedriver')]
  if (!binary || !driver) throw new CannotRun('install Chromium and chromedriver')
  const args = ['--disable-background-networking', '--disable-component-update', '--disable-quic']
  return wasmTests(['--chrome', '--chromedriver', driver], {
    'goog:chromeOptions': { binary, args },
  })
}

async function wasmTestsInFirefox() {
  const binary = findFirefox()
  if (!binary) throw new CannotRun('install Firefox, or set FIREFOX_PATH')
  const driver = await geckodriver().catch(({ message }) => Promise.reject(new CannotRun(message)))
  const options = { binary, prefs: OFFLINE_PREFERENCES }
  return wasmTests(['--firefox', '--geckodriver', driver], { 'moz:firefoxOptions': options })
}

/** The tests of what the core does. The rest are of the code around it, which both builds share. */
const CORE_TESTS = [
  ...['mending', 'parser', 'dialect', 'long-answers', 'agent'],
  ...['streaming/partials.test.mjs', 'package/trap.test.mjs'],
].flatMap((path) => testFiles(`tests/${path}`))

/** What `npm test` runs, by name. */
export const SUITES = {
  rustfmt: () => checks(['cargo', 'fmt', '--check'], ['cargo', 'fmt', '--check', ...FUZZ]),
  clippy: () =>
    checks(
      clippy('--all-targets', '--all-features'),
      ...['core', 'validate', 'evidence'].map(wasmClippy),
    ),
  rust: () => rustTests('cargo', ['test', '--quiet', '--no-fail-fast', '--all-features']),
  fuzz: buildFuzzTargets,
  'wasm-pack': wasmTestsInChromium,
  'wasm-pack-firefox': wasmTestsInFirefox,
  biome: () => checks([tool('biome'), 'ci', '--error-on-warnings']),
  tsc: () => checks(...['tsconfig.json', ...named('tsconfig.json', ['ts', 'examples'])].map(tsc)),
  node: () => nodeTests(testFiles('tests').filter((file) => !isRunApart(file))),
  'small-core': () => nodeTests(CORE_TESTS, { flags: ['--import=./scripts/test/small-core.mjs'] }),
}

/** What it runs only when asked to. */
export const HEAVY_SUITES = {
  // A model's server uses every core.
  live: () => nodeTests(testFiles('tests/live'), { concurrency: 1 }),
  runtimes: () => nodeTests(testFiles('tests/runtimes')),
}
