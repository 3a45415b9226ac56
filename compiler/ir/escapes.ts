// How bytes are written between quotes. Strings can hold whole embedded files, so these work on buffers.
import { toBytes, type ByteString } from "../../support/bytes.ts";

const backslash = 0x5c;
const hexDigits = "0123456789ABCDEF";
const needsEscape = /[^ !#-[\]-~]/;

function isPlain(code: number): boolean {
  return code >= 0x20 && code < 0x7f && code !== 0x22 /* " */ && code !== backslash;
}

/** -1 for what is no digit. */
function hexValue(code: number): number {
  if (code >= 0x30 && code <= 0x39) return code - 0x30;
  const letter = (code | 0x20) - 0x61;
  return letter >= 0 && letter < 6 ? letter + 10 : -1;
}

export function escaped(bytes: ByteString): ByteString {
  if (!needsEscape.test(bytes)) return bytes;
  const result = Buffer.allocUnsafe(3 * bytes.length);
  let length = 0;
  for (let at = 0; at < bytes.length; at++) {
    const code = bytes.charCodeAt(at);
    if (!isPlain(code)) result[length++] = backslash;
    if (isPlain(code) || code === backslash) result[length++] = code;
    else {
      result[length++] = hexDigits.charCodeAt(code >> 4);
      result[length++] = hexDigits.charCodeAt(code & 15);
    }
  }
  return result.toString("latin1", 0, length);
}

/** A backslash before neither another nor two hexadecimal digits stands for itself. */
export function unescaped(text: ByteString): ByteString {
  if (!text.includes("\\")) return text;
  const bytes = toBytes(text);
  let length = 0;
  for (let at = 0; at < bytes.length; at++) {
    let code = bytes[at];
    if (code === backslash) {
      if (bytes[at + 1] === backslash) at++;
      else if (hexValue(bytes[at + 1]) >= 0 && hexValue(bytes[at + 2]) >= 0)
        code = hexValue(bytes[++at]) * 16 + hexValue(bytes[++at]);
    }
    bytes[length++] = code;
  }
  return bytes.toString("latin1", 0, length);
}
