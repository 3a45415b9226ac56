import { escaped } from "../escapes.ts";

function hexEscape(character: string): string {
  return `\\${character.charCodeAt(0).toString(16).toUpperCase().padStart(2, "0")}`;
}

export function quoted(bytes: string): string {
  return `"${escaped(bytes)}"`;
}

const plainName = /^[-a-zA-Z._][-\w.]*$/;

/** A name as it stands after its sigil. */
export function identifier(name: string): string {
  return plainName.test(name) ? name : quoted(name);
}

export function metadataIdentifier(name: string): string {
  return plainName.test(name) ? name : name.replace(/^\d|[^-\w$.]/g, hexEscape);
}
