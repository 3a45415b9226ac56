// Turns the PTX of a probe into a template.
import { sentinel, type Probe } from "./probes.ts";

function literalOf(probe: Probe, argument: number): string {
  const type = probe.parameters[argument];
  if (type.kind !== "float") return String(sentinel(argument));
  const bytes = Buffer.alloc(type.bits / 8);
  if (type.bits === 32) bytes.writeFloatBE(sentinel(argument));
  else bytes.writeDoubleBE(sentinel(argument));
  return `0${type.bits === 32 ? "f" : "d"}${bytes.toString("hex").toUpperCase()}`;
}

const asOperand = (literal: string): RegExp => new RegExp(`(?<=[\\s,{])${literal}(?=[,;}\\]])`, "g");

export interface Template {
  /** Undefined if the call became more than a template can say. */
  readonly text: string | undefined;
  /** The constant arguments that the instruction itself holds. */
  readonly immediates: readonly number[];
}

export function readTemplate(probe: Probe, body: string): Template {
  const names = new Map(
    [...body.matchAll(/\/\/ ([ar][\d_]+) (%\w+)/g)].map(([, name, register]) => [register, name]),
  );
  const lines = body
    .split("\n")
    .filter((line) => line.trim() && !/^\t\/\/ ([ar]\d|begin inline|end inline)/.test(line));
  const code = lines.filter((line) => !/^\tmov\.b\d+\s+%\w+, \d\w*;$/.test(line)).join("\n");
  const immediates = probe.constants.filter((argument) => asOperand(literalOf(probe, argument)).test(code));

  let text = lines
    .join("\n")
    .replace(/^\t/, "")
    .replace(/%(?:p|rs|r|rd|rq)\d+\b/g, (register) => `$${names.get(register) ?? "?"}`);
  for (const argument of immediates)
    text = text.replace(asOperand(literalOf(probe, argument)), `$$a${argument}`);
  const definesResults = probe.type.result.kind === "void" || text.includes("$r0");
  const isComplete =
    text !== "" && !text.includes("$?") && definesResults && immediates.length === probe.constants.length;
  return { text: isComplete ? JSON.stringify(text).slice(1, -1) : undefined, immediates };
}
