// How the compiler's commands end when they cannot do their job.
import { decodeText, encodeText, toBytes, type ByteString } from "../../support/bytes.ts";
import { DiagnosticError, renderDiagnostic } from "../../support/diagnostic.ts";
import { UsageError } from "../../support/options.ts";
import type { Source } from "../../support/source.ts";
import { InconclusiveError, ToolAbort, type Tool, type ToolContext } from "../../support/tool.ts";
import { UnsupportedError } from "../passes/pass.ts";

/** A fault in the user's input, which LLVM reports too. The message is complete and ready to print. */
export class InputError extends Error {}

export function inputError(context: ToolContext, message: string): InputError {
  return new InputError(encodeText(`${context.name}: ${message}\n`));
}

/** What a command is working on, kept up to date for the message if it should fail. */
export interface Progress {
  source?: Source;
  /** Such as `in pass 'dce' on @main`. */
  activity?: ByteString;
  sourceOffset?: number;
}

function inconclusive(
  tool: string,
  error: unknown,
  { source, activity, sourceOffset = -1 }: Progress,
): InconclusiveError {
  const unsupported = error instanceof UnsupportedError;
  const offset = unsupported && error.sourceOffset >= 0 ? error.sourceOffset : sourceOffset;
  const position = offset >= 0 ? source?.position(offset) : undefined;
  const place = source ? `${source.name}${position ? `:${position.line}:${position.column}` : ""}: ` : "";
  const kind = [unsupported ? "unsupported" : "internal error", activity].filter(Boolean).join(" ");
  const reason = error instanceof Error ? error.message : String(error);
  return new InconclusiveError(`${tool}: ${decodeText(`${place}error: ${kind}: ${reason}`)}`, {
    cause: error,
  });
}

/** Makes a command of `run`. Bad input is exit code 1; anything else that is thrown is inconclusive. */
export function compilerTool(run: (context: ToolContext, progress: Progress) => Promise<void>): Tool {
  return async (context) => {
    const progress: Progress = {};
    try {
      await run(context, progress);
      return 0;
    } catch (error) {
      if (error instanceof ToolAbort || error instanceof InconclusiveError) throw error;
      if (error instanceof UsageError) context.stderr.write(error.message);
      else if (error instanceof InputError) context.stderr.write(toBytes(error.message));
      else if (error instanceof DiagnosticError)
        context.stderr.write(toBytes(`${encodeText(context.name)}: ${renderDiagnostic(error.diagnostic)}`));
      else throw inconclusive(context.name, error, progress);
      return 1;
    }
  };
}
