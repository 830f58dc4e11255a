const EXIT_CODES = `Exit codes:
  0    Done
  1    A reply gave no valid value
  2    A wrong argument, or a file or schema that cannot be used
  3    The provider failed
  4    An unexpected error
  130  Stopped by Ctrl+C`

const SCHEMA_OPTIONS = `  -s, --schema FILE        JSON Schema in a file or at a URL, or a module that
                           exports a schema: Zod, Valibot, ArkType, JSON Schema
      --export NAME        The module's export, if it is not the default or only
      --mend WHAT          What may be mended: all (default), syntax or none`

/** The text of `trueshape --help`. */
export const HELP = `Typed, validated output from language models.

Usage:
  trueshape parse --schema FILE [FILE]
      Mend a model's reply and validate it, or one reply a line with --lines.
  trueshape COMMAND --help
  trueshape --version

Results go to stdout as JSON. Progress and errors go to stderr.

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
