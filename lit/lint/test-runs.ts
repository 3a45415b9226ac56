import type { OtherRuns } from "../../filecheck/lint/dead-directives.ts";
import { possiblePrefixes } from "../../filecheck/lint/lint-checks.ts";
import type { ByteString } from "../../support/bytes.ts";
import { fileCheckCalls } from "./filecheck-calls.ts";

/** A command that may call FileCheck in a way that its words do not show. */
const opaqueCommand =
  /(?:^|[\s|/%{])(?:python[\d.]*|(?:ba)?sh|perl|make)\b(?!.*FileCheck)|%\{?[-\w]*check(?!-prefix)|FileCheck[^|]*\s@/i;

interface Knowledge {
  readonly areAllKnown: boolean;
  readonly words: ReadonlySet<string>;
  /** How prefixes start that end in a substitution. */
  readonly stems: readonly string[];
}

/** The RUN and DEFINE lines as they are written, with every branch of `%if` and whatever the configuration. */
export function writtenCommands(text: ByteString): string[] {
  const lines = [...text.matchAll(/(?:RUN|DEFINE):(.*)/g)].map(([, command]) => command.trim());
  return lines.join("\n").replaceAll("\\\n", " ").split("\n");
}

/** What a test's commands say of the prefixes that it may use under any configuration. */
export class TestRuns implements OtherRuns {
  private readonly text: ByteString;
  private readonly commands: readonly string[];
  private readonly isExpanded: boolean;
  private cached: Knowledge | undefined;

  /** `isExpanded` tells whether `commands` have had their substitutions. */
  constructor(text: ByteString, commands: readonly string[], isExpanded: boolean) {
    this.text = text;
    this.commands = commands;
    this.isExpanded = isExpanded;
  }

  areAllKnown(): boolean {
    return this.knowledge.areAllKnown;
  }

  mayEnable(prefix: ByteString): boolean {
    const { words, stems } = this.knowledge;
    return words.has(prefix) || stems.some((stem) => prefix.startsWith(stem));
  }

  private get knowledge(): Knowledge {
    if (this.cached) return this.cached;
    const written = writtenCommands(this.text);
    const all = [...written, ...this.commands];
    // A DEFINE of the test's own can hold the options of a call that is written without them.
    const direct = written.filter((command) => !/FileCheck[^|]*%\{/.test(command) || command.includes("%if"));
    const prefixes = fileCheckCalls([...direct, ...this.commands]).flatMap((call) => call.prefixes);
    const stems = prefixes
      .filter((prefix) => /[%$`]/.test(prefix))
      .map((prefix) => prefix.replace(/[%$`].*/, ""));
    return (this.cached = {
      areAllKnown:
        this.isExpanded && !stems.includes("") && !written.some((command) => opaqueCommand.test(command)),
      words: new Set([...prefixes, ...possiblePrefixes(all)]),
      stems: stems.filter(Boolean),
    });
  }
}
