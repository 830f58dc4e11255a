// What a careful user puts around a parser. Each peer is scored with every combination.

/** A block at the start, or all before a closing tag that begins a line. Tags in strings stay. */
const REASONING = /^\s*<(think|thinking|reasoning)>[\s\S]*?<\/\1>|^[\s\S]*?\n<\/think>/i

const withoutReasoning = (text) => text.replace(REASONING, '')

/** A fence closes at the start of a line or at the end of the reply, not inside a string. */
const FENCE = /(`{3,}|~{3,})[a-z]*\s*([\s\S]*?)(\n\s*\1|\1\s*$)/i

const fenced = (text) => FENCE.exec(text)?.[2] ?? text

const bracketed = (text) => /[{[][\s\S]*[}\]]/.exec(text)?.[0] ?? text

/** The texts to try where a user does all of the above. */
export const FULLEST_HELP = (text) => {
  const rest = withoutReasoning(text)
  return [rest, fenced(rest), bracketed(rest)]
}

/** Each gives the texts to try in order. The first that yields a valid value is the answer. */
const EXTRACTIONS = {
  'the reply as it is': (text) => [text],
  'reasoning removed': (text) => [withoutReasoning(text)],
  'reasoning and fence removed': (text) => [fenced(withoutReasoning(text))],
  'the reply, else its fence, else its brackets': FULLEST_HELP,
}

export const HELP = Object.entries(EXTRACTIONS).flatMap(([name, extract]) => [
  { name, texts: ({ text }) => extract(text) },
  {
    name: `${name}; cut replies refused`,
    texts: ({ text, finishReason }) => (finishReason === 'length' ? [] : extract(text)),
  },
])
