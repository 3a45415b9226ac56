/** Bytes held one to a character, so that columns count bytes and invalid UTF-8 survives. */
export type ByteString = string;

/** The same memory, with a buffer's methods. */
export function asBuffer(data: Uint8Array): Buffer {
  return Buffer.from(data.buffer, data.byteOffset, data.byteLength);
}

export function toByteString(data: Uint8Array): ByteString {
  return asBuffer(data).toString("latin1");
}

export function toBytes(text: ByteString): Buffer {
  return Buffer.from(text, "latin1");
}

/** The UTF-8 bytes of ordinary text, such as an argument or a path. */
export function encodeText(text: string): ByteString {
  return Buffer.from(text).toString("latin1");
}

export function decodeText(text: ByteString): string {
  return toBytes(text).toString();
}

export const byteOrderMark: ByteString = "\xef\xbb\xbf";

export function withoutByteOrderMark(text: ByteString): ByteString {
  return text.startsWith(byteOrderMark) ? text.slice(byteOrderMark.length) : text;
}

/** Whether a file is in UTF-16 or UTF-32, in which no keyword can be seen. */
export function isUtf16(source: ByteString): boolean {
  // Without a byte-order mark, NUL bytes stand between the first characters.
  return /^(?:\xff\xfe|(?:\0\0)?\xfe\xff|\0{0,3}(?:[^\0]\0{1,3}){4})/.test(source);
}
