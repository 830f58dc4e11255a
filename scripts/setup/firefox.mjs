import { join } from 'node:path'
import { findProgram } from '../lib/commands.mjs'
import { condaTools } from './conda.mjs'

const GECKODRIVER = { folder: 'geckodriver', packages: ['geckodriver'], programs: ['geckodriver'] }

/** The path of Firefox: `FIREFOX_PATH`, or the first found on PATH. */
export function findFirefox() {
  return process.env.FIREFOX_PATH || ['firefox-esr', 'firefox'].map(findProgram).find(Boolean)
}

/** Resolves with the path of geckodriver: from PATH, else installed in the cache. */
export async function geckodriver() {
  return findProgram('geckodriver') ?? join(await condaTools(GECKODRIVER), 'geckodriver')
}

/** Keeps Firefox from calling any outside host. Tests give it only addresses on loopback. */
export const OFFLINE_PREFERENCES = {
  // With no name looked up, a service that is not listed below cannot be reached either.
  'network.dns.disabled': true,
  'network.trr.mode': 5,
  'network.proxy.type': 0,
  'network.captive-portal-service.enabled': false,
  'network.connectivity-service.enabled': false,
  'app.normandy.enabled': false,
  'app.update.disabledForTesting': true,
  'browser.region.network.url': '',
  'browser.safebrowsing.downloads.enabled': false,
  'browser.safebrowsing.malware.enabled': false,
  'browser.safebrowsing.phishing.enabled': false,
  'datareporting.healthreport.uploadEnabled': false,
  'datareporting.policy.dataSubmissionEnabled': false,
  'datareporting.usage.uploadEnabled': false,
  'dom.push.connection.enabled': false,
  'extensions.systemAddon.update.enabled': false,
  'extensions.update.enabled': false,
  'media.gmp-manager.updateEnabled': false,
}
