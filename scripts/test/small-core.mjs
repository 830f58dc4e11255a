// Given to `node --import`, this makes `trueshape` the build that pages get, whose core is built for size.
import assert from 'node:assert/strict'
import { register } from 'node:module'
import { isMainThread } from 'node:worker_threads'

/** Node's hook for finding a module. It runs in a thread of its own. */
export function resolve(specifier, context, next) {
  if (!/^trueshape(\/|$)/.test(specifier)) return next(specifier, context)
  const conditions = context.conditions.filter((condition) => condition !== 'node')
  return next(specifier, { ...context, conditions })
}

if (isMainThread) {
  register(import.meta.url)
  assert.match(import.meta.resolve('trueshape'), /\/esm\/index\.js$/)
}
