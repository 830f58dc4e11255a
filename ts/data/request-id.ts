const HEADERS = ['x-request-id', 'request-id', 'x-amzn-requestid', 'apim-request-id']

/** The id that a vendor's support knows a request by, from the response's headers. */
export function requestIdIn(headers: Headers): string | undefined {
  return HEADERS.map((name) => headers.get(name)).find(Boolean) ?? undefined
}
