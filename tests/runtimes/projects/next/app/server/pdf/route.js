import { readPdfs } from '../../../read-pdfs.mjs'

export const runtime = 'nodejs'
export const dynamic = 'force-dynamic'

export async function GET() {
  return Response.json(await readPdfs())
}
