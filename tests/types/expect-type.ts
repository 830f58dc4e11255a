/** True only for the same type: `any`, `unknown` and `never` equal nothing but themselves. */
export type Equal<A, B> =
  (<T>() => T extends A ? 1 : 2) extends <T>() => T extends B ? 1 : 2 ? true : false

/** Compiles only when given `true`: `type _ = Expect<Equal<A, B>>`. */
export type Expect<Check extends true> = Check

/** Compiles only when the value has exactly the type: `expectType(value).toBe<string>()`. */
export declare function expectType<Actual>(value: Actual): {
  toBe<Expected>(
    ...mismatch: Equal<Actual, Expected> extends true
      ? []
      : [{ actual: Actual; expected: Expected }]
  ): void
}
