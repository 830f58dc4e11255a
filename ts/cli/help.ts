export const EXIT_CODES = `Exit codes:
  0    Done
  1    A reply gave no valid value
  2    A wrong argument, or a file or schema that cannot be used
  3    The provider failed
  4    An unexpected error
  5    An extraction is written, but doubts remain or a document needs review
  6    With --out, some documents failed, and the others are done
  7    An evaluation is below its threshold
  130  Stopped by Ctrl+C`

export const SCHEMA_OPTIONS = `  -s, --schema FILE        JSON Schema in a file or at a URL, or a module that
                           exports a schema: Zod, Valibot, ArkType, JSON Schema
      --export NAME        The module's export, if it is not the default or only
      --mend WHAT          What may be mended: all (default), syntax or none`

/** The text of `trueshape --help`. */
export const HELP = `Typed, validated output from language models.

Usage:
  trueshape parse --schema FILE [FILE]
      Mend a model's reply and validate it, or one reply a line with --lines.
  trueshape extract FILE --schema FILE --model PROVIDER/ID
      Extract from a PDF or a text, and show where each value stands.
  trueshape extract FILE... --schema FILE --model PROVIDER/ID --out DIR
      The same for many, with pages to review and, with --csv, one table.
  trueshape eval FILE... --schema FILE --model PROVIDER/ID --model PROVIDER/ID
      Score models or instructions against labels, and write a report.
  trueshape COMMAND --help
  trueshape --version

Results go to stdout. Progress and errors go to stderr.

${EXIT_CODES}`

/** The text of `trueshape parse --help`. */
export const PARSE_HELP = `Mend a model's reply, validate it, and print its value as JSON.

Usage: trueshape parse --schema FILE [FILE]

Without FILE, or with -, it reads stdin. No model is called.

Options:
${SCHEMA_OPTIONS}
      --lines              Read one reply a line, and print one result a line:
                           {"line", "success", "data"}, or why it was refused
      --field PATH         The input is JSON with the reply at PATH, such as
                           choices.0.message.content
      --fixes              List each change: on stderr, or in each line's result
      --details            Print the whole result, with its fixes or issues
      --max-bytes N        The largest reply (default 16777216)
  -q, --quiet              Print only errors to stderr
  -h, --help               Print this

Example:
  echo "Sure! {'age': '34',}" | trueshape parse --schema person.json

${EXIT_CODES}`

/** The text of `trueshape extract --help`. */
export const EXTRACT_HELP = `Extract from PDFs and text files of any length.

Usage: trueshape extract FILE --schema FILE --model PROVIDER/ID
       trueshape extract FILE... --schema FILE --model PROVIDER/ID --out DIR

The first prints one document's value as JSON. Without FILE, or with -, it reads
stdin. The second takes files, folders and patterns, and a rerun does only what
is left.

Options:
${SCHEMA_OPTIONS}
  -m, --model PROVIDER/ID  openai, anthropic, google, ollama or
                           openai-compatible, and the model's id
      --base-url URL       The server's address, if not the provider's own
      --second-model PROVIDER/ID
                           Have this model read each part too, and raise a doubt
                           where the two disagree
      --second-base-url URL, --second-context-length N
  -o, --out DIR            Keep each document's answer, page and checkpoint here,
                           with index.html, and use the corrections put here
      --csv FILE           With --out, write the documents that are free of
                           doubts or signed off as one table
      --page FILE          Write an HTML page of the source beside the values
      --checkpoint FILE    Keep finished parts here, and carry on from them
      --instructions TEXT  Tell the model what to extract, and how
      --instructions-file FILE
      --grounded PATH      These values must stand in the source, such as
                           'rows.*.amount'. May be given several times
      --no-exhaustive      Only some of the records are wanted, so lines that
                           were left out raise no doubt
      --part-size N        The most characters of a part (default 8000)
      --concurrency N      How many requests are open at once (default 4)
      --rpm N              The most requests a minute
      --max-wait SECONDS   How long a rate limit is waited out (default 3600)
      --repairs N          The most repairs of a part's answer
      --retries N          How often a failed call is repeated (default 2)
      --timeout SECONDS    How long one call may take
      --temperature N
      --max-output-tokens N
      --context-length N   The context's size in tokens, for ollama
      --details            Print the output with its doubts, evidence, fixes,
                           parts and usage. With --out, a line for each document
  -q, --quiet              Print only errors and doubts to stderr
  -h, --help               Print this

Keys come from OPENAI_API_KEY, ANTHROPIC_API_KEY, GEMINI_API_KEY or
OLLAMA_API_KEY, and addresses from OPENAI_BASE_URL, ANTHROPIC_BASE_URL,
GOOGLE_GEMINI_BASE_URL or OLLAMA_HOST. --base-url is sent only
TRUESHAPE_API_KEY. TRUESHAPE_HEADERS adds headers, "Name: value" on each line.
The second model has TRUESHAPE_SECOND_API_KEY and TRUESHAPE_SECOND_HEADERS.
A locked PDF is opened with TRUESHAPE_PDF_PASSWORD.

Examples:
  trueshape extract inbox -s invoice.json -m ollama/qwen3:8b \\
    --out checked --csv books.csv
  trueshape extract report.txt -s rows.json -m ollama/qwen3:8b \\
    --checkpoint report.checkpoint --page report.html > rows.out.json

${EXIT_CODES}`
