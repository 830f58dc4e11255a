import process from 'node:process'
import { importedJob } from './imported-job.mjs'

importedJob(process.argv[2]).then((result) => console.log(JSON.stringify(result)))
