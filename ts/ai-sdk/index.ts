export { type FromLanguageModelOptions, fromLanguageModel } from './from-language-model.js'
export {
  type TrueshapeMiddleware,
  type TrueshapeMiddlewareOptions,
  trueshapeMiddleware,
} from './middleware.js'
export type { LanguageModel } from './specification.js'
