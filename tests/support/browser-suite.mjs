import { after, before, describe } from 'node:test'

/** A suite whose tests share the browser that `launch` starts. `define` is given a way to open pages. */
export function describeInBrowser(suite, launch, define) {
  describe(suite, () => {
    let browser
    before(async () => {
      browser = await launch()
    })
    after(() => browser?.close())
    define((options) => browser.newPage(options))
  })
}
