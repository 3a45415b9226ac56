import type { GlobalValue } from "../../ir/globals.ts";

// prettier-ignore
const properties = [
  "linkage", "dsoLocal", "visibility", "threadLocal", "unnamedAddress", "section", "align", "attributes", "attachments", "sourceOffset",
] as const;

/** Gives a global what another has, apart from its name, type and contents. */
export function copyProperties(from: GlobalValue, to: GlobalValue): void {
  Object.assign(to, Object.fromEntries(properties.map((key) => [key, from[key]])));
}
