// Asks clang on which lines of a file its functions are defined, and what they are called in the IR.
import { decodeText } from "../../../support/bytes.ts";
import { quote } from "../../../support/quote.ts";
import type { CheckRun } from "../capture.ts";
import type { Job } from "../mode.ts";
import { UpdateError } from "../update-error.ts";

export interface SourceFunction {
  /** Counts from 1, in whichever file the function is. */
  readonly line: number;
  readonly spelling: string;
  readonly symbol: string;
  /** A word on that line, which tells the test's own functions from those of its headers. */
  readonly landmark: string;
}

/** Its strings are bytes, since decoding the whole tree would take as long as parsing it. */
interface Declaration {
  readonly kind?: string;
  readonly name?: string;
  readonly mangledName?: string;
  readonly loc?: { readonly line?: number };
  readonly isImplicit?: boolean;
  readonly storageClass?: string;
  readonly inner?: readonly Declaration[];
}

const containers = /^(TranslationUnit|Namespace|LinkageSpec|CXXRecord|ClassTemplateSpecialization)Decl$/;
const functions = /^(Function|CXXMethod|CXXConstructor|CXXDestructor|CXXConversion)Decl$/;

/** The members of a template's specialization are placed at that, not at the template. */
function* definitionsIn(node: Declaration, specialization?: Declaration): Generator<SourceFunction> {
  const { kind = "", name = "", inner = [] } = node;
  if (containers.test(kind)) {
    for (const member of inner)
      yield* definitionsIn(member, kind.startsWith("ClassTemplate") ? node : undefined);
  }
  const anchor = specialization ?? node;
  const line = anchor.loc?.line;
  const isBuiltin = node.isImplicit && node.storageClass === "extern";
  const hasBody = inner.some((part) => part.kind !== undefined && part.kind !== "ParmVarDecl");
  if (functions.test(kind) && line !== undefined && hasBody && !isBuiltin) {
    yield { line, spelling: decodeText(name), symbol: node.mangledName ?? name, landmark: anchor.name ?? "" };
  }
}

export async function sourceFunctions(
  { from, lineNumber }: CheckRun,
  { shell }: Job,
): Promise<SourceFunction[]> {
  const words = from.producers.at(0)?.words;
  if (!words) throw new UpdateError("the RUN line must pipe clang into FileCheck", lineNumber);
  const dump = ["-fsyntax-only", "-o", "-", ...(words.includes("-cc1") ? [] : ["-Xclang"]), "-ast-dump=json"];
  const tree = await shell.outputOf([...words, ...dump].map(quote).join(" "));
  try {
    return [...definitionsIn(JSON.parse(tree) as Declaration)];
  } catch {
    throw new UpdateError("clang's syntax tree for this RUN line cannot be read", lineNumber);
  }
}
