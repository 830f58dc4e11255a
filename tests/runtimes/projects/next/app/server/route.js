import { importedJob } from '../../imported-job.mjs'

export const runtime = 'nodejs'

export async function GET(request) {
  return Response.json(await importedJob(request.headers.get('base-url')))
}
