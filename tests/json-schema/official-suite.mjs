import { readdirSync, readFileSync } from 'node:fs'
import { join, sep } from 'node:path'
import { sharedData } from '../support/shared.mjs'
import { serve } from './serve.mjs'

const suite = sharedData('json-schema-suite')
const SUITE_ORIGIN = 'http://localhost:1234'

/** The suite's folder for each draft. */
export const DRAFTS = {
  'draft-04': 'draft4',
  'draft-07': 'draft7',
  'draft-2020-12': 'draft2020-12',
}

/** The `skip` option for tests that need the suite, which is not part of this repository. */
export const { skip } = suite

/** Serves the suite's remote documents on a port of our own, and reads its groups to match. */
export async function openSuite() {
  const server = await serve()
  const read = (...path) =>
    JSON.parse(
      readFileSync(join(suite.path, ...path), 'utf8').replaceAll(SUITE_ORIGIN, server.origin),
    )
  const files = (folder, recursive) =>
    readdirSync(join(suite.path, folder), { recursive }).filter((name) => name.endsWith('.json'))
  for (const name of files('remotes', true)) {
    server.routes[`/${name.replaceAll(sep, '/')}`] = read('remotes', name)
  }
  let published = 0
  return {
    close: server.close,
    /** Puts `schema` on the server, and gives its URL. */
    publish(schema) {
      const path = `/schema-${published++}.json`
      server.routes[path] = schema
      return server.origin + path
    },
    groups: (draft) =>
      files(`tests/${DRAFTS[draft]}`, false).flatMap((file) =>
        read('tests', DRAFTS[draft], file).map((group) => ({ ...group, file })),
      ),
  }
}
