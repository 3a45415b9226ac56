// Reads what a test's commands say to FileCheck, without running them.
import { splitArguments } from "../../support/response-files.ts";

export interface FileCheckCall {
  /** All that follows the command's name. */
  readonly text: string;
  readonly prefixes: readonly string[];
  readonly commentPrefixes: readonly string[];
}

const call =
  /FileCheck(?:\.exe)?["']?(?=\s|$)((?:"[^"\\]*(?:\\.[^"\\]*)*"|'[^']*'|>&|\\.|[^|;&"'\\]+|["'\\])*)/g;
const prefixOption = /-(check|comment)-prefix(?:es)?(?:=|\s+)(\S+)/g;
const takesValue =
  /^(?:\d?[<>]+|--?(?:(?:check|comment)-prefix(?:es)?|input-file|implicit-check-not|dump-input[-\w]*))$/;

export const defaultPrefixes: readonly string[] = ["CHECK"];

function readCall(text: string): FileCheckCall {
  if (!text.includes("-prefix")) return { text, prefixes: defaultPrefixes, commentPrefixes: [] };
  const lists = { check: [] as string[], comment: [] as string[] };
  prefixOption.lastIndex = 0;
  for (let found; (found = prefixOption.exec(text));)
    lists[found[1] as keyof typeof lists].push(...(found[2].match(/[^,"')]+/g) ?? []));
  return {
    text,
    prefixes: lists.check.length > 0 ? lists.check : defaultPrefixes,
    commentPrefixes: lists.comment,
  };
}

export function fileCheckCalls(commands: readonly string[]): FileCheckCall[] {
  const calls: FileCheckCall[] = [];
  for (const command of commands) {
    call.lastIndex = 0;
    for (let found; (found = call.exec(command));) calls.push(readCall(found[1]));
  }
  return calls;
}

export function checkFileOf({ text }: FileCheckCall): string | undefined {
  const words = splitArguments(text);
  return words.find(
    (word, index) => !/^(?:-|\d?[<>])/.test(word) && !takesValue.test(words[index - 1] ?? ""),
  );
}
