// For the folders whose own `zod` is version 3, as zod-to-json-schema needs.
export * as zodNewest from 'zod'
export * as miniNewest from 'zod/mini'
