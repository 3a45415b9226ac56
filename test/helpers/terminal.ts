// Runs commands in a real pseudo-terminal, which util-linux's `script` provides.
import { stripVTControlCharacters } from "node:util";
import { execa, execaSync } from "execa";
import { quote } from "../../support/quote.ts";
import { eventually } from "../runner/helpers.ts";
import { needs } from "./environment.ts";

export const needsTerminal = needs(
  "script(1)",
  !execaSync("script", ["--version"], { reject: false }).failed,
);

interface TerminalOptions {
  cwd: string;
  columns?: number;
  env?: Record<string, string>;
}

/** `command` is for the shell. */
export function startInTerminal(command: string, { cwd, columns = 100, env }: TerminalOptions) {
  const child = execa("script", ["-qec", `stty cols ${columns} rows 50; exec ${command}`, "/dev/null"], {
    cwd,
    extendEnv: false,
    env: { PATH: process.env.PATH, TERM: "xterm", SHELL: "/bin/sh", ...env },
    timeout: 200_000,
    reject: false,
  });
  let raw = "";
  let taken = 0;
  child.stdout.setEncoding("utf8").on("data", (chunk) => (raw += chunk));
  const plain = () => stripVTControlCharacters(raw).replaceAll("\r", "");
  return {
    type: (keys: string) => child.stdin.write(keys),
    /** What was printed since the last call, up to and including the marker. */
    async readUntil(marker: string) {
      const hasCome = () => plain().includes(marker, taken);
      if (!(await eventually(hasCome)) && !(await eventually(hasCome)))
        throw new Error(`no '${marker}' in:\n${plain().slice(taken)}`);
      const start = taken;
      taken = plain().indexOf(marker, taken) + marker.length;
      return plain().slice(start, taken);
    },
    ended: child.then(({ exitCode }) => ({ exitCode, raw, text: plain() })),
  };
}

export function shellWords(...words: string[]) {
  return words.map(quote).join(" ");
}
