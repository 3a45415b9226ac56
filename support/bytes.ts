/** Bytes held one to a character, so that columns count bytes and invalid UTF-8 survives. */
export type ByteString = string;

export function toByteString(data: Uint8Array): ByteString {
  return Buffer.from(data.buffer, data.byteOffset, data.byteLength).toString("latin1");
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

export function withoutByteOrderMark(text: ByteString): ByteString {
  return text.startsWith("\xef\xbb\xbf") ? text.slice(3) : text;
}

/** Whether a file is in UTF-16 or UTF-32, in which no keyword can be seen. */
export function isUtf16(source: ByteString): boolean {
  // Without a byte-order mark, NUL bytes stand between the first characters.
  return /^(?:\xff\xfe|(?:\0\0)?\xfe\xff|\0{0,3}(?:[^\0]\0{1,3}){4})/.test(source);
}
