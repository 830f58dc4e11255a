import { type Equal, type Expect, expectType } from './expect-type.js'

declare const text: string

expectType(text).toBe<string>()
// @ts-expect-error A wider type is not the same type.
expectType(text).toBe<string | undefined>()
// @ts-expect-error `any` passes for nothing else.
expectType(JSON.parse(text)).toBe<string>()

export type Same = Expect<Equal<{ a: 1 }, { a: 1 }>>
// @ts-expect-error An optional key is not a required one.
export type Different = Expect<Equal<{ a: 1 }, { a?: 1 }>>
