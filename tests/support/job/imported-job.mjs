import { Agent, tool } from 'trueshape'
import { trueshapeMiddleware } from 'trueshape/ai-sdk'
import { extract } from 'trueshape/extract'
import { jsonSchema } from 'trueshape/json-schema'
import { openaiCompatible } from 'trueshape/providers'
import { job } from './job.mjs'

export const importedJob = (baseUrl) =>
  job({ Agent, tool, openaiCompatible, jsonSchema, extract, trueshapeMiddleware }, baseUrl)
