import type { Negation } from "./negation.ts";
import { ShellError, type Environment } from "./state.ts";
import type { Word } from "./syntax.ts";

/** A command once `env`, `not`, `!` and assignments have been taken off its front. */
export interface Unwrapped {
  readonly words: readonly Word[];
  readonly env: Environment;
  readonly negations: readonly Negation[];
  readonly usesEnv: boolean;
}

// What LLVM's `not --crash` sets, since nobody reads the report of an expected crash.
const quietCrash = { LLVM_DISABLE_CRASH_REPORT: "1", LLVM_DISABLE_SYMBOLIZATION: "1" };

/** Where the program stands among a command's words, after `env`, `not` and assignments. -1 if nowhere. */
export function programIndex(words: readonly string[]): number {
  return words.findIndex((word) => !/^(?:!|(?:.*\/)?not|--crash|env|\w+=.*)$/.test(word));
}

export function isNegationWord(word: string): boolean {
  return /^(?:!|(?:.*\/)?not)$/.test(word);
}

export function assign(env: Record<string, string>, assignment: string): void {
  const equals = assignment.indexOf("=");
  env[assignment.slice(0, equals)] = assignment.slice(equals + 1);
}

/** Where the operands of `env` end. Undefined for an option that we lack. */
function endOfEnvOperands(words: readonly Word[], start: number): number | undefined {
  let index = start;
  for (; index < words.length; index++) {
    const { text } = words[index];
    if (text === "-u") index++;
    else if (text.startsWith("-") && text !== "-i") return undefined;
    else if (text !== "-i" && !text.includes("=")) break;
  }
  return index;
}

function applyEnvOperands(operands: readonly Word[], env: Record<string, string>): void {
  for (let index = 0; index < operands.length; index++) {
    const { text } = operands[index];
    if (text === "-i") for (const name of Object.keys(env)) delete env[name];
    else if (text === "-u") delete env[operands[++index]?.text ?? ""];
    else assign(env, text);
  }
}

export function unwrap(words: readonly Word[], initial: Environment): Unwrapped {
  const negations: Negation[] = [];
  let changed: Record<string, string> | undefined;
  const ownEnv = (): Record<string, string> => (changed ??= { ...initial });
  let usesEnv = false;
  let start = 0;
  while (start < words.length) {
    const { text, isAssignment } = words[start];
    if (isAssignment) {
      assign(ownEnv(), text);
      start++;
    } else if (text === "env") {
      const end = endOfEnvOperands(words, start + 1);
      if (end === undefined) break;
      applyEnvOperands(words.slice(start + 1, end), ownEnv());
      [start, usesEnv] = [end, true];
    } else if (text === "not" || text === "!") {
      const expectsCrash = text === "not" && words[start + 1]?.text === "--crash";
      if (expectsCrash) changed = { ...quietCrash, ...ownEnv() };
      start += expectsCrash ? 2 : 1;
      if (start === words.length) throw new ShellError(`Error: '${text}' requires a subcommand`);
      negations.push(expectsCrash ? "not --crash" : text);
    } else {
      break;
    }
  }
  return { words: words.slice(start), env: changed ?? initial, negations, usesEnv };
}
