import { type Evidence, evidencePage, findEvidence } from 'trueshape/extract'

const pages: readonly string[] = ['one', 'two']
const evidence: Evidence[] = findEvidence({ count: 1 }, pages)
export const html: string = evidencePage({ source: pages, output: { count: 1 }, evidence })

for (const { spans } of evidence) {
  for (const [start, end, page] of spans) {
    // @ts-expect-error: a span of a source without pages has no page.
    pages[page]?.slice(start, end)
  }
}

// @ts-expect-error: a source is text.
findEvidence({}, new Uint8Array())
