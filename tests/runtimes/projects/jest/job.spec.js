const { job } = require('./job.cjs')

const trueshape = {
  ...require('trueshape'),
  ...require('trueshape/ai-sdk'),
  ...require('trueshape/extract'),
  ...require('trueshape/json-schema'),
  ...require('trueshape/providers'),
}

test('the job gives its result', async () => {
  const { BASE_URL, JOB_RESULT } = process.env
  expect(await job(trueshape, BASE_URL)).toEqual(JSON.parse(JOB_RESULT))
}, 120_000)
