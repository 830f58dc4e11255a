import('./read-each.mjs')
  .then(({ readEach }) => readEach(require('trueshape/pdf'), require('trueshape/extract')))
  .then((result) => console.log(JSON.stringify(result)))
