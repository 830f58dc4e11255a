export {
  type TrueshapeMiddleware,
  type TrueshapeMiddlewareOptions,
  trueshapeMiddleware,
} from './middleware/middleware.js'
export { type FromLanguageModelOptions, fromLanguageModel } from './model/from-language-model.js'
export type { LanguageModel } from './specification.js'
export { type ChatOptions, type ReplyOptions, type ServedChat, serveChat } from './ui/chat.js'
export { toUIMessages, type UIMessagesOptions } from './ui/messages.js'
export type { UIMessage, UIPart, UIToolPart } from './ui/protocol.js'
export { toUIMessageStreamResponse } from './ui/response.js'
