import { printable } from "../../../support/printable.ts";

/** Makes any text safe between tags and in a quoted attribute. */
export function escapeHtml(text: string): string {
  return printable(text).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}
