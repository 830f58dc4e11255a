import { readPdfs } from './read-pdfs.mjs'

console.log(JSON.stringify(await readPdfs()))
