import { readPdfs } from '../../../read-pdfs.mjs'

export const runtime = 'edge'
export const dynamic = 'force-dynamic'

export async function GET() {
  return Response.json(await readPdfs())
}
