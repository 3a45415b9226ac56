import { lstatSync, mkdirSync, rmSync, statSync, unlinkSync } from "node:fs";
import { isSystemError } from "../../../support/system-error.ts";
import type { Tool } from "../../../support/tool.ts";
import { pathFrom } from "../../../support/tool-files.ts";
import { ShellError } from "../state.ts";
import { describeAsPython, parseOptions, type Builtin } from "./builtin.ts";

/** Acts on every operand, whatever happens to the others. An action may return a complaint. */
function forEachPath(name: string, operands: string[], action: (path: string) => string | void): Tool {
  if (operands.length === 0) throw new ShellError(`Error: '${name}' is missing an operand`);
  return ({ cwd, stderr }) => {
    let complaints = "";
    for (const path of operands.map((operand) => pathFrom(cwd, operand))) {
      try {
        complaints += action(path) ?? "";
      } catch (error) {
        complaints += `Error: '${name}' command failed, ${describeAsPython(error, path)}\n`;
      }
    }
    stderr.write(complaints);
    return complaints ? 1 : 0;
  };
}

export const mkdir: Builtin = ({ args }) => {
  const parsed = parseOptions(args, { parents: { type: "boolean", short: "p" } });
  if (!parsed) return undefined;
  return forEachPath("mkdir", parsed.positionals, (path) => {
    // lit's is content with a folder that exists, even without -p.
    if (!statSync(path, { throwIfNoEntry: false })?.isDirectory())
      mkdirSync(path, { recursive: parsed.values.parents ?? false });
  });
};

function remove(path: string, recursive: boolean): string | void {
  if (!lstatSync(path).isDirectory()) return unlinkSync(path);
  if (!recursive) return `Error: ${path} is a directory\n`;
  if (/^\/+$|\/\.\.?\/*$/.test(path)) return `Error: refusing to remove ${path}\n`;
  return rmSync(path, { recursive });
}

export const rm: Builtin = ({ args }) => {
  const parsed = parseOptions(args, {
    force: { type: "boolean", short: "f" },
    recursive: { type: "boolean", short: "r" },
    R: { type: "boolean" },
  });
  if (!parsed) return undefined;
  const { force, recursive, R } = parsed.values;
  return forEachPath("rm", parsed.positionals, (path) => {
    try {
      return remove(path, recursive ?? R ?? false);
    } catch (error) {
      if (force && isSystemError(error) && (error.code === "ENOENT" || error.code === "ENOTDIR"))
        return undefined;
      throw error;
    }
  });
};
