// The commands that change the shell's own state.
import type { Tool } from "../../../support/tool.ts";
import { assign } from "../prefixes.ts";
import { ownEnvironment, ShellError, type ShellState } from "../state.ts";
import { absoluteAsLit, type Builtin } from "./builtin.ts";

const kibibyte = 1024;
const limitUnits: Record<string, number> = { "-v": kibibyte, "-s": kibibyte, "-n": 1, "-f": 1 };

function change(state: ShellState, changes: Partial<ShellState>): Tool {
  return () => {
    Object.assign(state, changes);
    return 0;
  };
}

function onlyArgument(name: string, args: readonly string[]): string {
  if (args.length !== 1) throw new ShellError(`'${name}' supports only one argument`);
  return args[0];
}

/** As in lit, the folder need not exist yet. A program that is started in it fails. */
export const cd: Builtin = ({ args, state }) =>
  change(state, { cwd: absoluteAsLit(state.cwd, onlyArgument("cd", args)) });

export const pushd: Builtin = ({ args, state }) =>
  change(state, {
    cwd: absoluteAsLit(state.cwd, onlyArgument("pushd", args)),
    folderStack: [...state.folderStack, state.cwd],
  });

export const popd: Builtin = ({ args, state }) => {
  if (args.length > 0) throw new ShellError("'popd' does not support arguments");
  const cwd = state.folderStack.at(-1);
  if (cwd === undefined) throw new ShellError("popd: directory stack empty");
  return change(state, { cwd, folderStack: state.folderStack.slice(0, -1) });
};

export const exportVariable: Builtin = ({ args, state }) => {
  const assignment = onlyArgument("export", args);
  return () => {
    if (assignment.includes("=")) assign(ownEnvironment(state), assignment);
    return 0;
  };
};

export const umask: Builtin = ({ args, state }) => {
  const mask = onlyArgument("umask", args);
  if (!/^(0o)?[0-7]+$/.test(mask))
    throw new ShellError(`Error: 'umask': invalid literal for int() with base 8: '${mask}'`);
  return change(state, { umask: Number.parseInt(mask.replace("0o", ""), 8) & 0o777 });
};

export const ulimit: Builtin = ({ args, state }) => {
  if (args.length !== 2) throw new ShellError("'ulimit' requires two arguments");
  const [option, amount] = args;
  if (!/^(\d+|unlimited)$/.test(amount)) {
    throw new ShellError(`Error: 'ulimit': invalid literal for int() with base 10: '${amount}'`);
  }
  if (!Object.hasOwn(limitUnits, option)) throw new ShellError(`'ulimit' does not support option: ${option}`);
  const limit = amount === "unlimited" ? Infinity : Number(amount) * limitUnits[option];
  return change(state, { limits: { ...state.limits, [option.slice(1)]: limit } });
};
