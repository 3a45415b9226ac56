import type { ByteString } from "../../support/bytes.ts";
import { lineFeed } from "../ascii.ts";
import { Cache } from "./cache.ts";

/** 256 flags: 1 for each byte in the set. */
export type ByteSet = Uint8Array;

export const anyButNewline: ByteSet = new Uint8Array(256).fill(1).fill(0, lineFeed, lineFeed + 1);

const sharedSets = new Cache<ByteSet>();

/** The set must not be changed. It is shared, since making one costs more than parsing a whole expression. */
export function setOfBytes(members: ByteString): ByteSet {
  return sharedSets.get(members, () => {
    const set = new Uint8Array(256);
    for (const member of members) set[member.charCodeAt(0)] = 1;
    return set;
  });
}

export function lowerCaseByte(byte: number): number {
  return byte >= 0x41 && byte <= 0x5a ? byte + 0x20 : byte;
}

/** Only ASCII letters have a case. */
export function lowerCase(text: ByteString): ByteString {
  return /[\xc0-\xde]/.test(text) ? text.replace(/[A-Z]+/g, (run) => run.toLowerCase()) : text.toLowerCase();
}
