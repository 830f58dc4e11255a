import { readPdfs } from './read-pdfs.mjs'

export default { fetch: async () => Response.json(await readPdfs()) }
