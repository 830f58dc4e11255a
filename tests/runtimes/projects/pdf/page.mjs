import { readPdfs } from './read-pdfs.mjs'

document.querySelector('output').textContent = JSON.stringify(await readPdfs())
