// Takes one file from its RUN lines to checks that are known to pass.
import { tmpdir } from "node:os";
import { toBytes, type ByteString } from "../../support/bytes.ts";
import type { Substitution, Test } from "../config/suite.ts";
import { prepareTest } from "../script/prepare.ts";
import { capture, type CheckRun } from "./capture.ts";
import { CheckLines, type CheckForms } from "./check-lines.ts";
import { appliesTo, formatFrom, latestVersion, type Format, type FormatChoice } from "./format-options.ts";
import type { Mode } from "./mode.ts";
import { modeOfRunLines } from "./modes.ts";
import { choicesOn, generatorOf, noteIndex, renderNote, withFormats } from "./note.ts";
import type { UpdateRequest } from "./request.ts";
import { readRunLine, type RunLine } from "./run-lines.ts";
import { selectLines } from "./select-lines.ts";
import { withStandIn } from "./stand-in.ts";
import { TestFile } from "./test-file.ts";
import { TestShell } from "./test-shell.ts";
import { UpdateError } from "./update-error.ts";
import { findFailure, findObeyedCheck } from "./verify.ts";

export interface Draft {
  readonly content: ByteString;
  readonly warnings: readonly string[];
}

function choicesFor({ lines }: TestFile, { choices = [] }: UpdateRequest): FormatChoice[] {
  if (generatorOf(lines) === undefined) return [{ name: "version", value: latestVersion }, ...choices];
  return [...choices, ...choicesOn(lines[noteIndex(lines)], noteIndex(lines))];
}

/** A file's commands once they have run, and the checks that follow from their output. */
export class FileUpdate {
  private readonly test: Test;
  private readonly file: TestFile;
  private readonly request: UpdateRequest;
  private readonly shell: TestShell;
  private readonly choices: readonly FormatChoice[];
  private readonly format: Format;
  private readonly mode: Mode;
  private runs: readonly CheckRun[] = [];
  private generating: readonly CheckRun[] = [];
  private isTestRead = false;
  private readonly warnings: string[];

  private constructor(test: Test, file: TestFile, request: UpdateRequest, mode?: Mode, standInRoot?: string) {
    this.test = test;
    this.file = file;
    this.request = request;
    const choices = choicesFor(file, request);
    const { tool } = formatFrom(choices);
    const { programs = {} } = request;
    const ownProgram = programs.opt ?? programs.llc ?? programs["llvm-mc"];
    this.shell = new TestShell(test, tool && ownProgram ? { [tool]: ownProgram } : programs, standInRoot);
    this.mode = mode ?? modeOfRunLines(file.path, this.readLines([]), tool !== undefined);
    const applies = (choice: FormatChoice): boolean => appliesTo(this.mode.options, choice);
    this.choices = choices.filter(applies);
    this.format = formatFrom(this.choices);
    this.warnings = choices.flatMap((choice) =>
      applies(choice) ? [] : `--${choice.name} has no effect in this mode`,
    );
  }

  /** Runs the file's commands. Throws an `UpdateError`, as the other methods do. */
  static async start(test: Test, file: TestFile, request: UpdateRequest, mode?: Mode): Promise<FileUpdate> {
    const update = new FileUpdate(test, file, request, mode);
    await update.runCommands();
    return update;
  }

  /** Whether the tools may print something else when they run again, on the changed file. */
  get mayChangeOutput(): boolean {
    const { mode, file, isTestRead } = this;
    return this.runs.some((run) => mode.mayVary?.(run) || (isTestRead && mode.mayFollowFile?.(run, file)));
  }

  /** What an update would write if the file had this content. The commands run again, on a stand-in. */
  draftAfter(content: ByteString): Promise<Draft> {
    const file = new TestFile(this.file.path, content);
    return withStandIn(file, this.request.scratch ?? tmpdir(), async (root) => {
      const update = new FileUpdate(this.test, file, this.request, this.mode, root);
      try {
        await update.runCommands();
        return await update.verifiedDraft();
      } catch (error) {
        // Its line is one of the draft, which the user does not have.
        throw error instanceof UpdateError
          ? new UpdateError(`on a copy with the new checks, ${error.message}`)
          : error;
      }
    });
  }

  private async failureWith(content: ByteString): Promise<UpdateError | undefined> {
    const runs = [];
    for (const run of this.runs) {
      const isFresh = !this.mode.verifiesOnCopy || content === this.file.content;
      runs.push(isFresh ? run : { ...run, input: toBytes(await this.shell.outputOn(content, run.from)) });
    }
    return findObeyedCheck(content, this.checkLines("all")) ?? findFailure(content, this.file.path, runs);
  }

  /** The usual checks if they pass, and otherwise repaired ones. */
  async verifiedDraft(): Promise<Draft> {
    const usual = await this.draft(this.file.lines);
    if (!(await this.failureWith(usual.content))) return usual;
    const repaired = await this.draft(this.file.lines, { isRepair: true });
    const failure = await this.failureWith(repaired.content);
    if (!failure) return repaired;
    if (await this.passesWithoutOtherFunctions()) {
      return { ...usual, warnings: [...usual.warnings, "the checks of another function are out of date"] };
    }
    throw failure;
  }

  private async passesWithoutOtherFunctions(): Promise<boolean> {
    if (this.format.function === undefined && this.format.functions.length === 0) return false;
    const checks = this.checkLines("all");
    const bare = this.file.lines.map((line) => (checks.has(line) ? "" : line));
    return !(await this.failureWith((await this.draft(bare)).content));
  }

  private async runCommands(): Promise<void> {
    const lines = this.readLines((await this.mode.substitutions?.(this.shell, this.file.lines)) ?? []);
    const { running, generating } = selectLines(lines, this.mode, this.format);
    this.isTestRead = running.some(({ readsTest }) => readsTest) || this.file.content.includes("%(line");
    // A compiler that fails has printed too little, even where the suite would overlook that.
    this.runs = await capture(this.shell, running, {
      pipefail: this.test.config.pipefail || this.mode.tool !== undefined,
    });
    for (const { command, lineNumber = 0 } of lines.map(({ line }) => line)) {
      if (command === "" && this.file.lines[lineNumber - 1]?.includes("FileCheck"))
        this.warnings.push(`the RUN line at ${lineNumber} does not run here, so it may fail elsewhere`);
    }
    this.generating = this.runs.filter(({ from }) => generating.has(from));
    if (this.generating.length === 0) throw new UpdateError("no RUN line reached FileCheck");
  }

  private readLines(added: readonly Substitution[]): RunLine[] {
    const { config } = this.test;
    const extended =
      added.length > 0 ? { ...config, substitutions: [...config.substitutions, ...added] } : config;
    const script = prepareTest(
      { ...this.test, config: extended },
      { ignoreConditions: true, source: this.file.content },
    );
    if (script.kind === "decided") throw new UpdateError(script.message, script.causes[0]?.line);
    return script.lines.map((line) => readRunLine(line, this.file.path, script.cwd));
  }

  private get comment(): string {
    return this.mode.comment(this.file.path, this.file.lines);
  }

  private checkLines(forms: CheckForms): CheckLines {
    const prefixes = this.generating.flatMap((run) => run.prefixes);
    return new CheckLines(prefixes, this.comment, forms);
  }

  private async draft(lines: readonly ByteString[], { isRepair = false } = {}): Promise<Draft> {
    const { mode, format, comment } = this;
    const warnings = new Set(this.warnings);
    const source = withFormats(lines, this.choices);
    // This option holds for the whole file, wherever it stands.
    const isAtEnd = source.some((line) => line.format["include-generated-funcs"]);
    const generated = await mode.generate({
      path: this.file.path,
      config: this.test.config,
      source,
      format: { ...format, "include-generated-funcs": isAtEnd },
      comment,
      note: renderNote(comment, mode, format),
      runs: this.generating,
      checks: this.checkLines(isRepair || !mode.tool ? "all" : "usual"),
      shell: this.shell,
      resetsNames: this.request.resetsNames ?? false,
      isRepair,
      warn: (message) => warnings.add(message),
    });
    return { content: this.file.contentWith(generated), warnings: [...warnings] };
  }
}
