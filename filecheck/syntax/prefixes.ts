import type { ByteString } from "../../support/bytes.ts";
import type { Settings } from "../settings.ts";
import { setupError } from "../setup-error.ts";

export interface Prefixes {
  readonly check: readonly ByteString[];
  readonly comment: readonly ByteString[];
}

export const defaultPrefixes: Prefixes = { check: ["CHECK"], comment: ["COM", "RUN"] };

function brokenRule(prefix: ByteString, taken: ReadonlySet<ByteString>): ByteString | undefined {
  if (prefix === "") return "not be the empty string";
  if (/[^\w-]/.test(prefix)) {
    return `start with a letter and contain only alphanumeric characters, hyphens, and underscores: '${prefix}'`;
  }
  return taken.has(prefix) ? `be unique among check and comment prefixes: '${prefix}'` : undefined;
}

/** The prefixes in force: those supplied, once they are found valid, or else the defaults. */
export function choosePrefixes({ checkPrefixes, commentPrefixes }: Settings): Prefixes {
  const supplied: Prefixes = { check: checkPrefixes, comment: commentPrefixes };
  const roles = ["check", "comment"] as const;
  const taken = new Set<ByteString>();
  for (const role of roles) {
    if (supplied[role].length === 0) for (const prefix of defaultPrefixes[role]) taken.add(prefix);
  }
  for (const role of roles) {
    for (const prefix of supplied[role]) {
      const rule = brokenRule(prefix, taken);
      if (rule) throw setupError(`error: supplied ${role} prefix must ${rule}`);
      taken.add(prefix);
    }
  }
  return {
    check: checkPrefixes.length > 0 ? checkPrefixes : defaultPrefixes.check,
    comment: commentPrefixes.length > 0 ? commentPrefixes : defaultPrefixes.comment,
  };
}

export function rejectUnusedPrefixes(
  prefixes: Prefixes,
  used: ReadonlySet<ByteString>,
  settings: Settings,
): void {
  const unused = prefixes.check.filter((prefix) => !used.has(prefix));
  if (unused.length === 0 || (settings.allowUnusedPrefixes && used.size > 0)) return;
  // A check file may be left without directives when the command line has the only ones.
  if (settings.checkPrefixes.length === 0 && settings.implicitCheckNot.length > 0) return;
  const names = unused.sort().map((prefix) => `'${prefix}:'`);
  throw setupError(
    `error: no check strings found with prefix${names.length > 1 ? "es" : ""} ${names.join(", ")}`,
  );
}
