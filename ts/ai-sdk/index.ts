export {
  type TrueshapeMiddleware,
  type TrueshapeMiddlewareOptions,
  trueshapeMiddleware,
} from './middleware/middleware.js'
export { type FromLanguageModelOptions, fromLanguageModel } from './model/from-language-model.js'
export type { LanguageModel } from './specification.js'
