/** As `{ ...object, ...more }`, for the path of every run: V8 is slow to add keys to a spread copy. */
export function copyWith<Base extends object, More extends object>(
  object: Base,
  more: More,
): Omit<Base, keyof More> & More {
  return Object.assign({}, object, more)
}
