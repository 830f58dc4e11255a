import { existsSync } from 'node:fs'
import { mkdir, mkdtemp, readFile, rename, rm, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { findProgram, progress, run } from '../lib/commands.mjs'
import { inCache } from '../lib/paths.mjs'
import { startServer } from '../lib/server.mjs'
import { condaTools } from './conda.mjs'

export const MODEL_ID = 'HuggingFaceTB/SmolLM2-135M-Instruct'

const MODEL_FILES = [
  'config.json',
  'generation_config.json',
  'special_tokens_map.json',
  'tokenizer.json',
  'tokenizer_config.json',
  'model.safetensors',
]

const LLAMA = {
  folder: 'llama',
  packages: ['llama.cpp=*=cpu*'],
  programs: ['llama-server', 'llama-quantize'],
}

// Beside llama.cpp, Ollama would load that one's libggml-base in place of its own, and crash.
const OLLAMA = { folder: 'ollama', packages: ['ollama=*=cpu*'], programs: ['ollama'] }

const GGUF = inCache('models', 'smollm2-135m-instruct-q8_0.gguf')

/** ChatML, with tools and their calls as Qwen's models write them. */
const OLLAMA_TEMPLATE = `{{- if or .System .Tools }}<|im_start|>system
{{ .System }}{{ range .Tools }}
<tool>{{ json . }}</tool>{{ end }}<|im_end|>
{{ end }}
{{- range .Messages }}{{ if ne .Role "system" }}<|im_start|>{{ .Role }}
{{ .Content }}{{ if .ToolCalls }}<tool_call>{{ range .ToolCalls }}
{"name": "{{ .Function.Name }}", "arguments": {{ .Function.Arguments }}}{{ end }}
</tool_call>{{ end }}<|im_end|>
{{ end }}{{ end }}<|im_start|>assistant
`

/** The command for one of the tools' programs: from PATH, else installed in the cache. */
async function programOf(tools, name) {
  return tools.programs.every(findProgram) ? name : join(await condaTools(tools), name)
}

async function download(file, folder) {
  const hub = process.env.HF_ENDPOINT || 'https://huggingface.co'
  const url = `${hub}/${MODEL_ID}/resolve/main/${file}`
  const response = await fetch(url).catch((error) => {
    throw new Error(`${url} could not be reached (${error.cause?.message ?? error.message}).`)
  })
  if (!response.ok) throw new Error(`${url} answered with status ${response.status}.`)
  const total = Number(response.headers.get('content-length'))
  async function* withProgress() {
    let received = 0
    for await (const chunk of response.body) {
      const step = (bytes) => Math.floor(bytes / 50e6)
      if (step(received + chunk.length) > step(received)) {
        progress(`${file}: ${step(received + chunk.length) * 50} of ${Math.round(total / 1e6)} MB`)
      }
      received += chunk.length
      yield chunk
    }
  }
  await writeFile(join(folder, file), withProgress())
}

/** Starts Ollama on loopback with its models in `store`, and creates `name` from a Modelfile. */
async function serveWithOllama(ollama, { store, folder, name, modelfile }) {
  let env
  const launch = (port) => {
    const host = `127.0.0.1:${port}`
    env = { HOME: store, OLLAMA_MODELS: store, OLLAMA_HOST: host, OLLAMA_NO_CLOUD: '1' }
    return { command: ollama, args: ['serve'], env }
  }
  await writeFile(join(folder, 'Modelfile'), modelfile)
  const server = await startServer(launch, { ready: '/' })
  try {
    await run(ollama, ['create', name], { cwd: folder, env, quiet: true })
    return server
  } catch (error) {
    await server.stop()
    throw error
  }
}

/** Converts the safetensors in `folder` to GGUF, which Ollama can do with no Python. */
async function convert(ollama, folder) {
  const store = join(folder, 'ollama')
  const model = { store, folder, name: 'model', modelfile: 'FROM .\n' }
  await (await serveWithOllama(ollama, model)).stop()
  const manifest = join(store, 'manifests/registry.ollama.ai/library/model/latest')
  const { layers } = JSON.parse(await readFile(manifest, 'utf8'))
  const { digest } = layers.find(({ mediaType }) => mediaType.endsWith('.model'))
  return join(store, 'blobs', digest.replace(':', '-'))
}

/** Installs llama.cpp, Ollama and the model in the cache. Resolves with the path of llama-server. */
export async function installModel() {
  const server = await programOf(LLAMA, 'llama-server')
  if (!existsSync(GGUF)) {
    await mkdir(inCache('models'), { recursive: true })
    const folder = await mkdtemp(inCache('models', 'download-'))
    try {
      progress(`Downloading ${MODEL_ID} into ${inCache('models')} (once)`)
      const downloads = MODEL_FILES.map((file) => download(file, folder))
      const [ollama] = await Promise.all([programOf(OLLAMA, 'ollama'), ...downloads])
      progress('Converting the model for llama.cpp')
      const converted = await convert(ollama, folder)
      const quantized = join(folder, 'q8_0.gguf')
      const quantize = await programOf(LLAMA, 'llama-quantize')
      await run(quantize, [converted, quantized, 'Q8_0'], { quiet: true })
      await rename(quantized, GGUF)
    } finally {
      await rm(folder, { recursive: true, force: true })
    }
  }
  return server
}

/** Serves the model with llama.cpp on loopback, installing both if need be. */
export async function startModel() {
  const command = await installModel()
  progress('Starting llama-server')
  const args = ['-m', GGUF, '--jinja', '--ctx-size', '8192', '--host', '127.0.0.1', '--port']
  const launch = (port) => ({ command, args: [...args, String(port)] })
  const { url, stop } = await startServer(launch, { ready: '/health' })
  return { baseUrl: `${url}/v1`, stop }
}

/** Serves the model with Ollama on loopback, from a store that `stop()` removes. */
export async function startOllama() {
  await installModel()
  const ollama = await programOf(OLLAMA, 'ollama')
  progress('Starting Ollama')
  const store = await mkdtemp(inCache('models', 'ollama-'))
  const remove = () => rm(store, { recursive: true, force: true })
  const name = 'smollm2'
  const modelfile = `FROM ${GGUF}\nTEMPLATE """${OLLAMA_TEMPLATE}"""\n`
  try {
    const { url, stop } = await serveWithOllama(ollama, { store, folder: store, name, modelfile })
    return { baseUrl: url, modelId: name, stop: () => stop().then(remove) }
  } catch (error) {
    await remove()
    throw error
  }
}
