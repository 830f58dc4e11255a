/**
 * Reads `OLLAMA_HOST` as Ollama's own command does. Without a scheme the port is 11434, and any
 * piece may be missing: `gpu-box`, `:8080`, `::1` and `gpu-box:8080/ollama` are all addresses.
 */
export function ollamaUrl(value: string): string {
  const text = value.replace(/^["'\s]+|["'\s]+$/g, '')
  if (text === 'ollama.com') return 'https://ollama.com'
  const [, scheme, authority = '', path] = /^(\w+:\/\/)?([^/]*)(.*)/s.exec(text) ?? []
  const isBareIpv6 = /^[^[]*:.*:/.test(authority)
  const [, host = '', port] =
    /^(.*?)(:\d+)?$/s.exec(isBareIpv6 ? `[${authority}]` : authority) ?? []
  // The server reads the same variable, for which these mean "listen everywhere".
  const reachable = host.replace(/^(0\.0\.0\.0)?$/, '127.0.0.1').replace(/^\[::\]$/, '[::1]')
  return (scheme ?? 'http://') + reachable + (port ?? (scheme ? '' : ':11434')) + path
}
