// One call of a tool that takes `{ port }`, as each family of models writes it.

const json = (name, port) => JSON.stringify({ name, arguments: { port } })
const python = (name, port) => `[${name}(port=${JSON.stringify(port)})]`
const qwen = (name, port) =>
  `<function=${name}>\n<parameter=port>\n${port}\n</parameter>\n</function>`
const dsml = (mark, block) => (name, port) =>
  `<${mark}${block}>\n<${mark}invoke name="${name}">\n<${mark}parameter name="port" string="true">${port}</${mark}parameter>\n</${mark}invoke>\n</${mark}${block}>`

export const FORMS = {
  hermes: (name, port) => `<tool_call>\n${json(name, port)}\n</tool_call>`,
  untagged: json,
  qwenCoder: (name, port) => `<tool_call>\n${qwen(name, port)}\n</tool_call>`,
  seed: (name, port) => `<seed:tool_call>\n${qwen(name, port)}\n</seed:tool_call>`,
  deepseek: dsml('｜DSML｜', 'tool_calls'),
  deepseek41: dsml('｜DSML｜ ', 'calls'),
  harmony: (name, port) =>
    `<|channel|>commentary to=functions.${name} <|constrain|>json<|message|>${JSON.stringify({ port })}<|call|>`,
  mistral: (name, port) => `[TOOL_CALLS]${name}[ARGS]${JSON.stringify({ port })}`,
  gemma: (name, port) => `<|tool_call>call:${name}{port:<|"|>${port}<|"|>}<tool_call|>`,
  glm: (name, port) =>
    `<tool_call>${name}\n<arg_key>port</arg_key>\n<arg_value>${port}</arg_value>\n</tool_call>`,
  kimi: (name, port) =>
    `<|tool_calls_section_begin|><|tool_call_begin|>functions.${name}:0<|tool_call_argument_begin|>${JSON.stringify({ port })}<|tool_call_end|><|tool_calls_section_end|>`,
  kimiK3: (name, port) =>
    `<|open|>tools<|sep|><|open|>call tool="${name}" index="1"<|sep|><|open|>argument key="port" type="string"<|sep|>${port}<|close|>argument<|sep|><|close|>call<|sep|><|close|>tools<|sep|>`,
  deepseek31: (name, port) =>
    `<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>${name}<｜tool▁sep｜>${JSON.stringify({ port })}<｜tool▁call▁end｜><｜tool▁calls▁end｜>`,
  minimax: (name, port) =>
    `<minimax:tool_call>\n<invoke name="${name}">\n<parameter name="port">${port}</parameter>\n</invoke>\n</minimax:tool_call>`,
  minimaxM3: (name, port) =>
    [
      '',
      '<tool_call>\n',
      `<invoke name="${name}">`,
      `<port>${port}`,
      '</port>',
      '</invoke>\n',
      '</tool_call>',
    ].join(']<]minimax[>['),
  nemotron: (name, port) => `<TOOLCALL>[${json(name, port)}]</TOOLCALL>`,
  lfm: (name, port) => `<|tool_call_start|>${python(name, port)}<|tool_call_end|>`,
  python,
}
