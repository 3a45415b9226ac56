import type { ParsedLine } from "../interpret.ts";
import { parseLine } from "../parser.ts";
import { isSupported } from "../redirect.ts";
import type { ScriptLine } from "../script.ts";
import type { Environment } from "../state.ts";
import { ShellSyntaxError, type Command, type Sequence, type Word } from "../syntax.ts";

/** bash's keywords and built-in commands, less `echo`, `true` and `false`, which are what the programs are. */
const ownToBash = new Set(
  `. : [[ ]] alias bg bind break builtin caller case cd command compgen complete compopt continue coproc declare
   dirs disown do done elif else enable esac eval exec exit export fc fg fi for function getopts hash help history if
   in jobs kill let local logout mapfile popd printf pushd pwd read readarray readonly return select set shift shopt
   source suspend test then time times trap type typeset ulimit umask unalias unset until wait while`.split(
    /\s+/,
  ),
);

/** Variables that change how bash runs a script. */
const settings = /^(BASH_ENV|BASH_FUNC_.*|BASH_XTRACEFD|BASHOPTS|SHELLOPTS|POSIXLY_CORRECT|PS4|EXECIGNORE)$/;

/** bash's `echo` has escapes of its own, and no `--help`. */
function isPlainEcho([, first]: readonly Word[]): boolean {
  return !first || !/^-([neE]*[eE]|-help$|-version$)/.test(first.text);
}

function isPlainCommand({ words, redirects }: Command): boolean {
  const [{ text, isAssignment }] = words;
  if (
    isAssignment ||
    ownToBash.has(text) ||
    /^\w+\+=|^%/.test(text) ||
    (text === "echo" && !isPlainEcho(words))
  )
    return false;
  if (words.some(({ text }) => text === "!") || words.at(-1)?.text.match(/^(not|--crash)$/)) return false;
  // bash gives a meaning of its own to some names under /dev.
  return redirects.every(
    (redirect) => isSupported(redirect) && !/^\/dev\/(?!null$)/.test(redirect.target.text),
  );
}

function isPlain(sequence: Sequence): boolean {
  return sequence.every(({ connector, pipeline }) => connector !== "&" && pipeline.every(isPlainCommand));
}

/** The parsed script, if it has only plain words, quotes, pipes, redirections and connectors. */
export function parsePlainScript(lines: readonly ScriptLine[], env: Environment): ParsedLine[] | undefined {
  if (env.PATH === undefined || Object.keys(env).some((name) => settings.test(name))) return undefined;
  try {
    const script = lines.map((line) => ({ line, sequence: parseLine(line.command, "bash") }));
    return script.every(({ sequence }) => isPlain(sequence)) ? script : undefined;
  } catch (error) {
    if (error instanceof ShellSyntaxError) return undefined;
    throw error;
  }
}
