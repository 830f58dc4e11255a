const trueshape = {
  ...require('trueshape'),
  ...require('trueshape/ai-sdk'),
  ...require('trueshape/extract'),
  ...require('trueshape/json-schema'),
  ...require('trueshape/providers'),
}

import('./job.mjs')
  .then(({ job }) => job(trueshape, process.argv[2]))
  .then((result) => console.log(JSON.stringify(result)))
