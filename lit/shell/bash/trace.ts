import type { ScriptLine } from "../script.ts";

/** The words that lit has bash print before it runs a line. */
export function announcementOf({ command, label = "" }: ScriptLine): string[] {
  return command.trim() === ""
    ? [label, "has no command after substitutions"]
    : [command.trimStart(), "#", label];
}

function quoteAsBash(word: string): string {
  if (word === "'") return "\\'";
  return word === "" || /[\s'"\\|&;()<>!{}*[?\]^$`]|^[#~]|[=:]~/.test(word)
    ? `'${word.replaceAll("'", "'\\''")}'`
    : word;
}

/** A command as `set -x` shows it. */
export function traceOf(words: readonly string[]): string {
  return `+ ${words.map(quoteAsBash).join(" ")}\n`;
}
