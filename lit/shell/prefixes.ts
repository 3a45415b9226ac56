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

export function assign(env: Environment, assignment: string): Environment {
  const equals = assignment.indexOf("=");
  return { ...env, [assignment.slice(0, equals)]: assignment.slice(equals + 1) };
}

function unset(env: Environment, name: string): Environment {
  const { [name]: _removed, ...rest } = env;
  return rest;
}

/** Applies the operands of `env`, and says how many there were. Undefined for an option that we lack. */
function applyEnvOperands(
  words: readonly Word[],
  initial: Environment,
): { env: Environment; count: number } | undefined {
  let env = initial;
  let count = 0;
  for (; count < words.length; count++) {
    const { text } = words[count];
    if (text === "-i") env = {};
    else if (text === "-u") env = unset(env, words[++count]?.text ?? "");
    else if (text.startsWith("-")) return undefined;
    else if (text.includes("=")) env = assign(env, text);
    else break;
  }
  return { env, count };
}

export function unwrap(command: readonly Word[], initial: Environment): Unwrapped {
  const negations: Negation[] = [];
  let [words, env, usesEnv] = [command, initial, false];
  while (words.length > 0) {
    const { text, isAssignment } = words[0];
    let length = 1;
    if (isAssignment) {
      env = assign(env, text);
    } else if (text === "env") {
      const applied = applyEnvOperands(words.slice(1), env);
      if (!applied) break;
      [env, usesEnv, length] = [applied.env, true, 1 + applied.count];
    } else if (text === "not" || text === "!") {
      const expectsCrash = text === "not" && words[1]?.text === "--crash";
      if (expectsCrash) [env, length] = [{ ...quietCrash, ...env }, 2];
      if (words.length === length) throw new ShellError(`Error: '${text}' requires a subcommand`);
      negations.push(expectsCrash ? "not --crash" : text);
    } else {
      break;
    }
    words = words.slice(length);
  }
  return { words, env, negations, usesEnv };
}
