/** In each pattern the first group stays, and the rest of the match is the secret. */
const SECRETS = [
  // `postgres://app:secret@db`, but not the port of `http://host:80/users/@ann`.
  /(:\/\/[^\s:/@]{0,256}:)(?!\d{1,5}\/)\S{1,256}(?=@)/g,
  // `Authorization: Bearer eyJhbGciOi…`, but not "Basic authentication".
  /\b(Bearer |Basic )(?![a-z]+\b)[\w.~+/=-]{8,}/g,
  // `password=secret`, `?key=secret` and `"apiKey": "secret"`.
  /((?:password|pwd|secret|token|signature|(?:api|access|account)[_-]?key|[?&](?:key|sig))(?:=|": ?))(?:"[^"]*"|'[^']*'|[^\s&;,]+)/gi,
  // The keys of OpenAI, Anthropic and Stripe, which their errors quote.
  /\b(sk[-_])[\w-]{16,}/g,
]

/** An error's message without the credentials that drivers and HTTP clients put in theirs. */
export function withoutSecrets(message: string): string {
  return SECRETS.reduce((text, secret) => text.replace(secret, '$1[redacted]'), message)
}
