import { toBytes, type ByteString } from "../../support/bytes.ts";
import { ToolAbort, type Tool, type ToolContext } from "../../support/tool.ts";
import { FatalError, type Backend, type Compilation, type LlcValues } from "../codegen/backend.ts";
import { choosePasses, runPasses, stopsEarly } from "../codegen/pass-driver.ts";
import { UnsupportedError } from "../passes/pass.ts";
import { describeTool, parseArguments } from "./arguments.ts";
import { compilerTool, InputError, inputError, type Progress } from "./failures.ts";
import { readIr } from "./llc-input.ts";
import { llcOptions } from "./llc-options.ts";
import { readSource, writeOutput } from "./module-files.ts";

function outputPath(input: string, { o, filetype }: LlcValues): string {
  if (o || input === "-") return o || "-";
  return `${input.replace(/\.(ll|bc|mir)$/, "")}.${filetype === "null" ? "null" : "s"}`;
}

async function render(backend: Backend, compilation: Compilation): Promise<ByteString> {
  if (!stopsEarly(compilation.options)) return backend.emit(compilation);
  if (!backend.writeMir) throw new UnsupportedError("MIR text for this target");
  return backend.writeMir(compilation);
}

async function compile(context: ToolContext, progress: Progress): Promise<void> {
  const { stdout, stderr } = context;
  const { values: options, given, positionals } = parseArguments(context, llcOptions);
  const description = describeTool(context, "Compiles LLVM IR for NVPTX and AMDGPU", llcOptions, options);
  if (description) return stdout.write(description);
  if (!/^[0-3]$/.test(options.O)) throw inputError(context, "error: invalid optimization level.");
  if (options.filetype === "obj") throw new UnsupportedError("object files; assemble the text instead");

  const [path = "-"] = positionals;
  const source = await readSource(context, path, progress);
  const isMir = (options.x ?? (path.endsWith(".mir") ? "mir" : "ir")) === "mir";
  if (!isMir && !options.x && /\.mir$/i.test(path) && /^---/m.test(source.text))
    throw inputError(
      context,
      `${path}: error: only a name that ends in lower-case .mir is read as MIR; rename the file or pass -x mir`,
    );
  if (!isMir && options["run-pass"].length > 0)
    throw inputError(context, "error: run-pass is for .mir file only.");
  const read = isMir ? (await import("./llc-mir.ts")).readMir : readIr;
  const { module, target, backend, machineFunctions = new Map() } = await read(context, source, options);

  const report = (text: ByteString): void => stderr.write(toBytes(text));
  const compilation: Compilation = {
    module,
    target,
    options,
    given: new Set(given),
    optLevel: Number(options.O),
    machineFunctions,
    report,
  };
  runPasses(await choosePasses(backend, compilation), compilation, progress);
  const text = await render(backend, compilation);
  writeOutput(context, outputPath(path, options), options.filetype === "null" ? "" : text);
}

const llc: Tool = compilerTool(async (context, progress) => {
  try {
    await compile(context, progress);
  } catch (error) {
    if (!(error instanceof FatalError)) throw error;
    const message = `LLVM ERROR: ${error.message}\n`;
    if (!error.aborts) throw new InputError(message);
    context.stderr.write(toBytes(message));
    throw new ToolAbort();
  }
});

export default llc;
