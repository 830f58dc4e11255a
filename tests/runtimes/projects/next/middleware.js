import { importedJob } from './imported-job.mjs'

export const config = { matcher: '/middleware' }

export async function middleware(request) {
  return Response.json(await importedJob(request.headers.get('base-url')))
}
