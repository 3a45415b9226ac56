// Changes to a command's text, once its substitutions are made.
import { escapeRegex } from "../../support/escape-regex.ts";
import { quote } from "../../support/quote.ts";
import { markPath, protectMarkedPaths, spellingsInCommands } from "../script/path-quoting.ts";

/** What to run in place of a tool. */
export interface Program {
  readonly path?: string;
  /** Follow the command's own. */
  readonly args?: readonly string[];
}

export type Programs = Readonly<Record<string, Program>>;

const toolName = /(?<=(?:^|[|;&]|\bnot )\s*)(?:[^\s|;&]*\/)?([\w.+-]+)(?=\s)/g;
const restOfCommand = /^(?:'[^']*'|"[^"\\]*(?:\\.[^"\\]*)*"|\\.|>&|&>|[^|;&])*/;

export function withPrograms(command: string, programs: Programs): string {
  if (Object.keys(programs).length === 0) return command;
  // From the end, so that the earlier positions stay right.
  return [...command.matchAll(toolName)].reduceRight((text, { 0: word, 1: name, index }) => {
    if (!Object.hasOwn(programs, name)) return text;
    const { path, args = [] } = programs[name];
    const added = args.map((argument) => ` ${quote(argument)} `).join("");
    const rest = text.slice(index + word.length).replace(restOfCommand, (own) => own + added);
    return text.slice(0, index) + (path === undefined ? word : quote(path)) + rest;
  }, command);
}

/** Makes a command use another file wherever it names this one, in quotes or not. */
export function withPath(command: string, path: string, other: string, isBash: boolean): string {
  const spellings = spellingsInCommands(path).map(escapeRegex).join("|");
  const mention = new RegExp(`(?<!/[\\w./-]*)(?:${spellings})(?![\\w.-])`, "g");
  return protectMarkedPaths(
    command.replace(mention, () => markPath(other)),
    isBash,
  );
}
