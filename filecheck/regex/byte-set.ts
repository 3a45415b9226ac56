import type { ByteString } from "../../support/bytes.ts";

/** 256 flags: 1 for each byte in the set. */
export type ByteSet = Uint8Array;

export const newline = 10;

export const anyButNewline: ByteSet = new Uint8Array(256).fill(1).fill(0, newline, newline + 1);

const knownSets = new Map<ByteString, ByteSet>();
const mostKnownSets = 1000;

/** The set must not be changed. It is shared, since making one costs more than parsing a whole expression. */
export function setOfBytes(members: ByteString): ByteSet {
  let set = knownSets.get(members);
  if (!set) {
    if (knownSets.size === mostKnownSets) knownSets.clear();
    knownSets.set(members, (set = new Uint8Array(256)));
    for (const member of members) set[member.charCodeAt(0)] = 1;
  }
  return set;
}

export function lowerCaseByte(byte: number): number {
  return byte >= 0x41 && byte <= 0x5a ? byte + 0x20 : byte;
}

/** Only ASCII letters have a case. */
export function lowerCase(text: ByteString): ByteString {
  return /[\xc0-\xde]/.test(text) ? text.replace(/[A-Z]+/g, (run) => run.toLowerCase()) : text.toLowerCase();
}
