// One process with one client: `worker.mjs DRIVER ADDRESS JOB [ID] [NAME]`.
import { once } from 'node:events'
import { recordContract, storeContract } from './contract.mjs'
import { drivers } from './drivers.mjs'
import { bigRun, toolRun } from './runs.mjs'

const [driverName, address, job, id, name] = process.argv.slice(2)
const driver = await drivers[driverName](address)

const jobs = {
  /** Prints the outcome of each check: 'ok', or the failure. */
  async contract() {
    const outcomes = {}
    const checks = { ...storeContract, ...(driver.records && recordContract) }
    for (const [title, check] of Object.entries(checks)) {
      const outcome = check(driver, crypto.randomUUID()).then(() => 'ok')
      outcomes[title] = await outcome.catch((error) => `${error.message}\n${error.stack}`)
    }
    console.log(JSON.stringify(outcomes))
  },
  /** Waits for the word, so that two writers really overlap. */
  async append() {
    console.log('ready')
    await once(process.stdin.resume(), 'end')
    const store = driver.session({ timeoutMs: 120_000 })
    for (let count = 0; count < 100; count++) {
      await store.append(id, toolRun(`${name} ${count}`))
      await store.load(id)
    }
  },
  async 'append-until-killed'() {
    const store = driver.session()
    for (let count = 0; ; count++) {
      await store.append(id, bigRun(`${name} ${count}`))
      await new Promise((resolve) => process.stdout.write(`${count}\n`, resolve))
    }
  },
  async load() {
    console.log(JSON.stringify(await driver.session().load(id)))
  },
}

await jobs[job]()
await driver.close()
