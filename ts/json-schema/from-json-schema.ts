/**
 * The type of the values that a literal JSON Schema accepts. What TypeScript cannot follow, such as
 * `not`, `if` or a schema that is no literal, leaves the type wider, up to `unknown`.
 */
export type FromJsonSchema<Schema> = boolean extends Schema ? unknown : Infer<Schema, Schema, []>

/** `Path` holds the references followed since the last object or list, so that a loop ends. */
type Infer<S, Root, Path extends unknown[]> = S extends false
  ? never
  : S extends { const: infer Value }
    ? Writable<Value>
    : S extends { enum: readonly (infer Value)[] }
      ? Writable<Value>
      : OfTypes<S, Root> &
          OfReference<S, Root, Path> &
          OfUnion<S, 'anyOf', Root, Path> &
          OfUnion<S, 'oneOf', Root, Path> &
          (S extends { allOf: infer Parts } ? OfAll<Parts, Root, Path> : unknown)

type OfTypes<S, Root> = S extends { type: infer Type }
  ? OfType<Type extends readonly (infer Name)[] ? Name : Type, S, Root>
  : S extends { properties: object }
    ? OfObject<S, Root>
    : unknown

type OfType<Name, S, Root> = Name extends keyof Scalars
  ? Scalars[Name]
  : Name extends 'object'
    ? OfObject<S, Root>
    : Name extends 'array'
      ? OfArray<S, Root>
      : unknown

interface Scalars {
  string: string
  number: number
  integer: number
  boolean: boolean
  null: null
}

type OfObject<S, Root> = S extends { properties: infer Fields }
  ? Flattened<
      {
        -readonly [Key in keyof Fields as `${Key & (string | number)}` extends RequiredKey<S>
          ? Key
          : never]: Infer<Fields[Key], Root, []>
      } & {
        -readonly [Key in keyof Fields as `${Key & (string | number)}` extends RequiredKey<S>
          ? never
          : Key]?: Infer<Fields[Key], Root, []>
      } & {
        [Key in Exclude<RequiredKey<S>, `${keyof Fields & (string | number)}`>]: unknown
      } & (AllowsOthers<S> extends true ? { [key: string]: unknown } : unknown)
    >
  : Flattened<{ [key: string]: OfOthers<S, Root> } & { [Key in RequiredKey<S>]: OfOthers<S, Root> }>

/** A `required` that is only known to be `string[]` promises no key. */
type RequiredKey<S> = S extends { required: readonly (infer Key extends string)[] }
  ? string extends Key
    ? never
    : Key
  : never

type AllowsOthers<S> = S extends
  | { additionalProperties: true | object }
  | { patternProperties: object }
  ? true
  : false

type OfOthers<S, Root> = S extends { patternProperties: infer Patterns }
  ? Infer<Patterns[keyof Patterns], Root, []> | OfKeyword<S, 'additionalProperties', Root>
  : OfKeyword<S, 'additionalProperties', Root>

type OfKeyword<S, Keyword extends string, Root> =
  S extends Record<Keyword, infer Part> ? Infer<Part, Root, []> : unknown

type OfArray<S, Root> = S extends { prefixItems: infer First }
  ? OfTuple<First, OfKeyword<S, 'items', Root>, LeastItems<S>, Root, []>
  : S extends { items: infer First extends readonly unknown[] }
    ? OfTuple<First, OfKeyword<S, 'additionalItems', Root>, LeastItems<S>, Root, []>
    : OfKeyword<S, 'items', Root>[]

type LeastItems<S> = S extends { minItems: infer Count extends number } ? Count : 0

/** The first `Least` items are there for sure, and the others may be. */
type OfTuple<First, Rest, Least, Root, Sure extends unknown[]> = Sure['length'] extends Least
  ? [...Sure, ...Maybe<First, Root>, ...Tail<Rest>]
  : First extends readonly [infer Head, ...infer Others]
    ? OfTuple<Others, Rest, Least, Root, [...Sure, Infer<Head, Root, []>]>
    : First extends readonly []
      ? [...Sure, ...Tail<Rest>]
      : unknown[]

type Maybe<Items, Root> = Items extends readonly [infer Head, ...infer Others]
  ? [Infer<Head, Root, []>?, ...Maybe<Others, Root>]
  : Items extends readonly []
    ? []
    : unknown[]

type Tail<Rest> = [Rest] extends [never] ? [] : Rest[]

type OfUnion<S, Keyword extends string, Root, Path extends unknown[]> =
  S extends Record<Keyword, readonly (infer Branch)[]> ? Infer<Branch, Root, Path> : unknown

type OfAll<Parts, Root, Path extends unknown[]> = Parts extends readonly [
  infer Head,
  ...infer Others,
]
  ? Infer<Head, Root, Path> & OfAll<Others, Root, Path>
  : unknown

type OfReference<S, Root, Path extends unknown[]> = S extends { $ref: `#${infer Pointer}` }
  ? Pointer extends Path[number]
    ? unknown
    : Infer<At<Root, Pointer>, Root, [...Path, Pointer]>
  : unknown

type At<S, Pointer> = Pointer extends ''
  ? S
  : Pointer extends `/${infer Key}/${infer Rest}`
    ? At<Key extends keyof S ? S[Key] : unknown, `/${Rest}`>
    : Pointer extends `/${infer Key extends keyof S & string}`
      ? S[Key]
      : unknown

type Writable<T> = T extends object ? { -readonly [Key in keyof T]: Writable<T[Key]> } : T

type Flattened<T> = { [Key in keyof T]: T[Key] } & {}
