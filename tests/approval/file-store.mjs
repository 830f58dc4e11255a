// A store of a user's own, with approvals. It keeps plain lists of messages, and ignores `piece`.
import { appendFileSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'

export function fileStore(folder) {
  const read = (name) => readFileSync(`${folder}/${name}`, 'utf8')
  const has = (name) => existsSync(`${folder}/${name}`)
  return {
    load: (id) => (has(id) ? read(id).trim().split('\n').flatMap(JSON.parse) : []),
    append: (id, messages) => appendFileSync(`${folder}/${id}`, `${JSON.stringify(messages)}\n`),
    clear() {},
    savePause: (id, pause) => writeFileSync(`${folder}/${id}.${pause.id}`, JSON.stringify(pause)),
    loadPauses: (id) =>
      readdirSync(folder)
        .filter((name) => name.startsWith(`${id}.`) && !has(`used.${name}`))
        .map((name) => JSON.parse(read(name))),
    claimPause(id, pauseId) {
      if (!has(`${id}.${pauseId}`)) return 'unknown'
      try {
        writeFileSync(`${folder}/used.${id}.${pauseId}`, '', { flag: 'wx' })
        return 'claimed'
      } catch {
        return 'used'
      }
    },
  }
}
