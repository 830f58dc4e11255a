// The standard encryption of PDF files (ISO 32000-2, 7.6). The library opens such a file, but does not
// give out its drawing instructions. WebCrypto has neither RC4 nor MD5, which most of these files use.
import { AES, Latin1, MD5, NoPadding, RC4, SHA256, SHA384, SHA512, WordArray } from 'crypto-es'
import { bytesOf, contentOfString } from '../strings.js'
import type { Encryption } from './trailer.js'

/** Keys and hashes are binary text here, with one character for each byte. */
type Binary = string

/** The cipher of the stream in one object. */
export interface StreamCipher {
  decrypt(stream: Uint8Array): Uint8Array
  encrypt(stream: Uint8Array): Uint8Array
}

export type FileCipher = (number: number, generation: number) => StreamCipher

type Entries = Encryption['entries']

/** A password is filled up to 32 bytes from this. */
const PADDING = contentOfString(
  '<28bf4e5e4e758a4164004e56fffa01082e2e00b6d0683e802f0ca9fe6453697a>',
)
const BLOCK = 16
const ZEROS = '\0'.repeat(BLOCK)

const wordsOf = (binary: Binary) => Latin1.parse(binary)
const binaryOf = (words: WordArray) => Latin1.stringify(words)
const md5 = (binary: Binary) => binaryOf(MD5(wordsOf(binary)))
const rc4 = (key: Binary, data: WordArray) =>
  RC4.encrypt(data, wordsOf(key)).ciphertext as WordArray
const littleEndian = (value: number, length: number) =>
  String.fromCharCode(...[0, 8, 16, 24].slice(0, length).map((bits) => (value >> bits) & 255))

/** Nothing if the password does not open the file, or if it is encrypted in another way. */
export function cipherOf({ entries, id }: Encryption, password = ''): FileCipher | undefined {
  if (entries.get('/Filter') !== '/Standard') return undefined
  const hasFilters = Number(entries.get('/V')) >= 4
  const method = hasFilters ? entries.get(`/CF${entries.get('/StmF')}/CFM`) : '/V2'
  const keyOf = (password: Binary) =>
    Number(entries.get('/R')) >= 5
      ? aes256KeyOf(entries, password)
      : olderKeyOf(entries, id, password)
  // The library takes a password in either encoding.
  const utf8 = binaryOf(WordArray.create(new TextEncoder().encode(password)))
  const key = keyOf(utf8) ?? (utf8 === password ? undefined : keyOf(password))
  if (!key) return undefined

  const objectKeyOf = (number: number, generation: number, salt: Binary) =>
    md5(key + littleEndian(number, 3) + littleEndian(generation, 2) + salt).slice(0, key.length + 5)
  if (method === '/V2') return (...object) => rc4CipherOf(objectKeyOf(...object, ''))
  if (method === '/AESV2') return (...object) => aesCipherOf(objectKeyOf(...object, 'sAlT'))
  return method === '/AESV3' ? () => aesCipherOf(key) : undefined
}

function rc4CipherOf(key: Binary): StreamCipher {
  const apply = (stream: Uint8Array) => bytesOf(binaryOf(rc4(key, WordArray.create(stream))))
  return { decrypt: apply, encrypt: apply }
}

/** A stream begins with its initial vector. */
function aesCipherOf(key: Binary): StreamCipher {
  return {
    decrypt(stream) {
      const iv = WordArray.create(stream.subarray(0, BLOCK))
      const blocks = stream.subarray(BLOCK, stream.length - (stream.length % BLOCK))
      const plain = bytesOf(binaryOf(aesDecrypted(key, WordArray.create(blocks), iv)))
      const padding = plain.at(-1) ?? 0
      return padding > BLOCK ? plain : plain.subarray(0, plain.length - padding)
    },
    // What is encrypted here goes only to the library, so the vector need not be random.
    encrypt(stream) {
      const { ciphertext } = AES.encrypt(WordArray.create(stream), wordsOf(key), {
        iv: wordsOf(ZEROS),
      })
      return bytesOf(ZEROS + binaryOf(ciphertext as WordArray))
    },
  }
}

function aesDecrypted(key: Binary, ciphertext: WordArray, iv: WordArray): WordArray {
  return AES.decrypt({ ciphertext }, wordsOf(key), { iv, padding: NoPadding })
}

/** The file's key in revisions 2 to 4, from the user's password or the owner's. */
function olderKeyOf(entries: Entries, id: Binary, password: Binary): Binary | undefined {
  const [owner, user] = [entries.get('/O') ?? '', entries.get('/U') ?? '']
  const [version, revision] = [Number(entries.get('/V')), Number(entries.get('/R'))]
  const bits = version === 4 ? 128 : version > 1 ? Number(entries.get('/Length') ?? 40) : 40
  // Some programs give the length in bytes.
  const length = Math.min(bits < 40 ? bits : bits >> 3, 16)
  if (!(length >= 5)) return undefined
  const padded = (password: Binary) => (password + PADDING).slice(0, 32)
  const hashed = (seed: Binary, kept: number) => {
    let hash = md5(seed)
    for (let round = 0; revision > 2 && round < 50; round++) hash = md5(hash.slice(0, kept))
    return hash.slice(0, length)
  }
  // Each round XORs the data with a stream of its own, so this both encrypts and decrypts.
  const scrambled = (key: Binary, data: Binary) => {
    let words = wordsOf(data)
    for (let round = 0; round < (revision > 2 ? 20 : 1); round++) {
      const changed = key.replace(/./gs, (byte) => String.fromCharCode(byte.charCodeAt(0) ^ round))
      words = rc4(changed, words)
    }
    return binaryOf(words)
  }
  const keyOf = (password: Binary) => {
    const permissions = littleEndian(Number(entries.get('/P')), 4)
    const isMetadataPlain = revision > 3 && entries.get('/EncryptMetadata') === 'false'
    const ending = isMetadataPlain ? littleEndian(-1, 4) : ''
    const key = hashed(padded(password) + owner.slice(0, 32) + permissions + id + ending, length)
    const check = scrambled(key, revision > 2 ? md5(PADDING + id) : PADDING)
    return user.startsWith(check) ? key : undefined
  }
  return keyOf(password) ?? keyOf(scrambled(hashed(padded(password), 16), owner.slice(0, 32)))
}

/** The file's key in revisions 5 and 6, from the user's password or the owner's. */
function aes256KeyOf(entries: Entries, whole: Binary): Binary | undefined {
  const password = whole.slice(0, 127)
  const keyOf = (name: string, user: Binary) => {
    const [stored, wrapped] = [entries.get(name) ?? '', entries.get(`${name}E`) ?? '']
    const hashOf = (salt: Binary) => {
      const hash = binaryOf(SHA256(wordsOf(password + salt + user)))
      return entries.get('/R') === '5' ? hash : hardened(hash, password, user)
    }
    if (wrapped.length < 32 || hashOf(stored.slice(32, 40)) !== stored.slice(0, 32))
      return undefined
    const key = hashOf(stored.slice(40, 48))
    return binaryOf(aesDecrypted(key, wordsOf(wrapped.slice(0, 32)), wordsOf(ZEROS)))
  }
  return keyOf('/U', '') ?? keyOf('/O', entries.get('/U')?.slice(0, 48) ?? '')
}

/** The rounds that revision 6 adds to a password's hash: the standard's algorithm 2.B. */
function hardened(first: Binary, password: Binary, user: Binary): Binary {
  let hash = first
  for (let round = 1; ; round++) {
    const data = wordsOf((password + hash + user).repeat(64))
    const settings = { iv: wordsOf(hash.slice(BLOCK, 2 * BLOCK)), padding: NoPadding }
    const mixed = AES.encrypt(data, wordsOf(hash.slice(0, BLOCK)), settings).ciphertext as WordArray
    const choice = mixed.words.slice(0, 4).reduce((total, word) => total + (word >>> 0), 0) % 3
    const last = (mixed.words[mixed.sigBytes / 4 - 1] as number) & 255
    hash = binaryOf(([SHA256, SHA384, SHA512][choice] ?? SHA256)(mixed))
    if (round >= 64 && last <= round - 32) return hash.slice(0, 32)
  }
}
