import { importedJob } from './imported-job.mjs'

importedJob(new URLSearchParams(location.search).get('baseUrl'))
  .catch(({ name, code, message }) => ({ name, code, message }))
  .then((result) => {
    document.querySelector('output').textContent = JSON.stringify(result)
  })
