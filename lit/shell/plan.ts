import type { Tool } from "../../support/tool.ts";
import { findProgram } from "../process/find-program.ts";
import { canonicalName, commandForTool, findConfiguredTool, findOwnTool } from "../tools/host.ts";
import type { ToolSettings } from "../tools/settings.ts";
import { builtins } from "./builtins/index.ts";
import { expandGlob, expandReadFile } from "./expand.ts";
import type { Negation } from "./negation.ts";
import { unwrap, type Unwrapped } from "./prefixes.ts";
import { checkRedirects } from "./redirect.ts";
import { ShellError, type Environment, type ShellState } from "./state.ts";
import type { Command, Dialect, Sequence, Word } from "./syntax.ts";

export type Action =
  | { readonly kind: "builtin" | "tool"; readonly tool: Tool; readonly words: readonly string[] }
  | {
      readonly kind: "child";
      readonly program: string;
      readonly words: readonly string[];
      readonly isTool?: boolean;
    }
  | { readonly kind: "missing"; readonly name: string }
  | { readonly kind: "subshell"; readonly body: Sequence };

/** How one stage of a pipeline is to be run. */
export interface Plan {
  readonly command: Command;
  readonly state: ShellState;
  readonly env: Environment;
  readonly negations: readonly Negation[];
  readonly action: Action;
}

export interface PlanningRules {
  readonly dialect: Dialect;
  readonly tools: ToolSettings;
}

const printEnvironment: Tool = ({ env, stdout }) => {
  stdout.write(
    Object.keys(env)
      .sort()
      .map((name) => `${name}=${env[name]}\n`)
      .join(""),
  );
  return 0;
};

/** Without a command, an assignment can matter only to a variable that is already exported. */
function commandless({ env, usesEnv }: Unwrapped, state: ShellState): Action {
  const assignExported: Tool = () => {
    state.env = Object.fromEntries(Object.keys(state.env).map((name) => [name, env[name]]));
    return 0;
  };
  return { kind: "builtin", tool: usesEnv ? printEnvironment : assignExported, words: ["env"] };
}

function findBuiltin(
  words: string[],
  call: Unwrapped,
  state: ShellState,
  standsAlone: boolean,
  dialect: Dialect,
): Tool | undefined {
  const [name, ...args] = words;
  const builtin = dialect === "lit" || name === "echo" ? builtins.get(name) : undefined;
  const tool = builtin?.prepare({ args, state, standsAlone: standsAlone && dialect === "lit" });
  if (tool && dialect === "lit" && standsAlone && !builtin?.isProgramInLit) {
    if (call.usesEnv) throw new ShellError(`Error: 'env' cannot call '${name}'`);
    if (call.negations.includes("not --crash"))
      throw new ShellError(`Error: 'not --crash' cannot call '${name}'`);
  }
  return tool;
}

function resolve(
  call: Unwrapped,
  state: ShellState,
  standsAlone: boolean,
  { dialect, tools }: PlanningRules,
): Action {
  if (call.words.length === 0) return commandless(call, state);
  const [first, ...rest] = call.words.map((word) => expandGlob(word, state.cwd));
  const words = [first[0], ...rest.flat()];
  const name = canonicalName(words[0], tools);

  const tool = findConfiguredTool(name, tools) ?? findOwnTool(name, tools);
  const limited = tool && state.limits && commandForTool(name, words.slice(1), tools);
  if (limited) return { kind: "child", program: limited[0], words: limited, isTool: true };
  if (tool) return { kind: "tool", tool, words: words.with(0, name) };
  const builtin = findBuiltin(words, call, state, standsAlone, dialect);
  if (builtin) return { kind: "builtin", tool: builtin, words };
  const program = findProgram(words[0], call.env.PATH ?? state.env.PATH, state.cwd);
  if (program) return { kind: "child", program, words };
  if (dialect === "lit") throw new ShellError(`'${words[0]}': command not found`);
  return { kind: "missing", name: words[0] };
}

function prepareWord(word: Word, cwd: string, { dialect, tools }: PlanningRules): Word {
  if (word.text.endsWith("/not") && canonicalName(word.text, tools) === "not")
    return { ...word, text: "not" };
  const text = dialect === "lit" ? expandReadFile(word.text, cwd) : word.text;
  return text === word.text ? word : { ...word, text };
}

/** Decides what a command is, without running anything. Throws a `ShellError`. */
export function planCommand(
  command: Command,
  shell: ShellState,
  standsAlone: boolean,
  rules: PlanningRules,
): Plan {
  checkRedirects(command);
  // As in sh, a stage of a pipeline cannot change the shell.
  const state = standsAlone && !command.subshell ? shell : { ...shell };
  if (command.subshell) {
    const negations = command.words.map(({ text }) => text as Negation);
    return {
      command,
      state,
      env: state.env,
      negations,
      action: { kind: "subshell", body: command.subshell },
    };
  }
  const call = unwrap(
    command.words.map((word) => prepareWord(word, state.cwd, rules)),
    state.env,
  );
  return {
    command,
    state,
    env: call.env,
    negations: call.negations,
    action: resolve(call, state, standsAlone, rules),
  };
}
