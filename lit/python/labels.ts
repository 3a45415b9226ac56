import type { ScriptLine } from "../shell/script.ts";

/** In Python a command carries its label in front, as `%dbg(RUN: at line 3) true`. */
export function splitLabel(text: string): ScriptLine {
  const [, label, command] = /^(?:%dbg\(([^)'"]*)\) ?)?(.*)$/s.exec(text) as (string | undefined)[];
  const line = label && /at line (\d+)$/.exec(label)?.[1];
  return { label, command: command ?? "", lineNumber: line ? Number(line) : undefined };
}
