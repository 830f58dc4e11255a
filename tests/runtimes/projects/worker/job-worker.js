import { importedJob } from './imported-job.mjs'

export default {
  fetch: async (_request, env) => Response.json(await importedJob(env.BASE_URL)),
}
