import { EXIT_CODES, SCHEMA_OPTIONS } from '../help.js'

/** The text of `trueshape eval --help`. */
export const EVAL_HELP = `Score models or instructions on documents whose right answers you have.

Usage: trueshape eval FILE... --schema FILE --model PROVIDER/ID

It takes files, folders and patterns, prints a table, and writes a report. A
document's label is NAME.json, or the NAME.corrected.json that its review page
saved. Each variant is compared with the first. A rerun pays for no reply twice.

Options:
${SCHEMA_OPTIONS}
  -m, --model PROVIDER/ID  Give it several times to compare models
      --instructions-file FILE
                           Give it several times to compare instructions
      --variants FILE      JSON that gives each variant's options, by its name:
                           {"cold": {"temperature": 0}, "warm": {}}
      --labels DIR         Where the labels are, if not beside the documents,
                           such as the --out folder of trueshape extract
      --repeats N          How often each document is read (default 1)
      --prices FILE        JSON with the price of a million tokens, by model id:
                           {"gpt-5.5": {"input": 5, "output": 30}}
      --exact              Case, spacing and the style of a value count
      --ordered            The order of rows counts
      --min-score N, --min-precision N, --min-recall N
                           Exit with 7 if a variant is below N, out of 100
      --fail-if-worse      Exit with 7 if a variant is worse than the first, by
                           more than noise
  -o, --out DIR            Keep report.html and the replies here
                           (default trueshape-eval)
      --details            Print the whole result as JSON, in place of the table
  -q, --quiet              Print no progress
  -h, --help               Print this

The options of trueshape extract for the model, the instructions and the limits
on requests hold for every variant, and keys come from the same variables.

Examples:
  trueshape eval inbox --labels checked -s invoice.json \\
    -m openai/gpt-5.5 -m ollama/qwen3:8b --repeats 3
  trueshape eval cases -s invoice.json -m openai/gpt-5.5 --min-recall 98

${EXIT_CODES}`
