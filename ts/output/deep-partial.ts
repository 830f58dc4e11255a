/** A value that is still being written: any key may be missing, at any depth. */
export type DeepPartial<T> = unknown extends T
  ? T
  : T extends Date | string | number | boolean | null | undefined
    ? T
    : T extends readonly (infer Item)[]
      ? number extends T['length']
        ? DeepPartial<Item>[]
        : { [Place in keyof T]?: DeepPartial<T[Place]> }
      : { [Key in keyof T]?: DeepPartial<T[Key]> }
