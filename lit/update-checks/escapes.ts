// What must not reach a check as it is.
import { escapeRegex } from "../../support/escape-regex.ts";

/** What the runner or the updater would obey, even in the middle of a check. */
export const obeyedKeyword = "(?:RUN|XFAIL|REQUIRES|UNSUPPORTED|ALLOW_RETRIES|DEFINE|UTC_ARGS):";

const specialText = new RegExp(`\\{\\{+|\\[\\[+|(?<=${obeyedKeyword.slice(0, -1)}):`, "g");

/** Hides keywords, and what would open a regular expression or a variable in a FileCheck pattern. */
export function escapeSpecialText(text: string): string {
  return text.replace(specialText, (run) => `{{${escapeRegex(run)}}}`);
}
