import { isOneSlipApart } from "../../support/edit-distance.ts";
import type { Evidence } from "./evidence.ts";
import type { LintRule } from "./finding.ts";
import type { Slip } from "./linted-file.ts";
import { isProse } from "./prose.ts";
import { isPlainlyDirective, type Suspect } from "./suspect.ts";

/** For a suspect whose name is right, so that the fault must be in what follows the name. */
export function findPunctuationSlip(suspect: Suspect, evidence: Evidence): Slip | undefined {
  const { name, start, end, modifier, ending, pattern } = suspect;
  const replacement = `${name}${modifier && "{LITERAL}"}:`;
  const slip = (rule: LintRule, reason: string): Slip => {
    return { start, end, rule, message: `'${name}' is not a directive: ${reason}`, replacement };
  };
  const hasColon = ending.endsWith(":");
  if (modifier !== "" && modifier !== "{LITERAL}") {
    const inner = modifier.slice(1, -1).trim().toUpperCase();
    const meansLiteral = hasColon && (inner === "LITERAL" || isOneSlipApart(inner, "LITERAL"));
    return meansLiteral ? slip("misspelt-directive", `'${modifier}' should be '{LITERAL}'`) : undefined;
  }
  if (!hasColon) return evidence.lacksColon(suspect) ? slip("missing-colon", "it has no colon") : undefined;
  const isRemark = !isPlainlyDirective(name) && isProse(pattern);
  return isRemark ? undefined : slip("space-before-colon", "there is a space before its colon");
}
