// Textures and surfaces. Each intrinsic's name is a point on a few axes, from which its instruction follows.
import type { Value } from "../../../../ir/value.ts";
import { imageKindOf } from "../../annotations.ts";
import { isKernel, parameterName } from "../../calls/parameters.ts";
import { placeholders } from "../../machine/opcodes.ts";
import type { Subtarget } from "../../subtarget.ts";

/** PTX's name for each geometry, and its dimensions. An array has a layer before its coordinates. */
const geometries: Readonly<Record<string, { name: string; dimensions: number; layers: number }>> = {
  "1d": { name: "1d", dimensions: 1, layers: 0 },
  "2d": { name: "2d", dimensions: 2, layers: 0 },
  "3d": { name: "3d", dimensions: 3, layers: 0 },
  cube: { name: "cube", dimensions: 3, layers: 0 },
  "1d.array": { name: "a1d", dimensions: 1, layers: 1 },
  "2d.array": { name: "a2d", dimensions: 2, layers: 1 },
  "cube.array": { name: "acube", dimensions: 3, layers: 1 },
};

const geometry = String.raw`(\dd(?:\.array)?|cube(?:\.array)?)`;
const texture = new RegExp(
  String.raw`^(tex|tld4)(\.unified)?(\.[rgba])?\.${geometry}(\.level|\.grad)?\.v4(\w32)\.(\w32)$`,
);
const surface = new RegExp(String.raw`^(suld|sust\.[bp])\.${geometry}\.(?:v(\d))?i(\d+)\.(clamp|trap|zero)$`);
const referenceTypes: Readonly<Record<string, string>> = {
  sampler: "samplerref",
  surface: "surfref",
  texture: "texref",
};

/** PTX has no vector of three, so the last operand is repeated. */
function vector(first: number, count: number): string {
  return `{${placeholders("", count, first)}${count === 3 ? `, $${first + 2}` : ""}}`;
}

function textureTemplate([
  ,
  op,
  unified,
  component = "",
  shape,
  mode = "",
  result,
  coordinate,
]: string[]): string {
  const { name, dimensions, layers } = geometries[shape];
  const handles = unified ? 1 : 2;
  const rest = handles + layers + dimensions;
  const detail =
    mode === ".level"
      ? `, $${rest}`
      : mode === ".grad"
        ? `, ${vector(rest, dimensions)}, ${vector(rest + dimensions, dimensions)}`
        : "";
  return `${op}${component}${mode}.${name}.v4.${result}.${coordinate} \t{${placeholders("d", 4)}}, [${placeholders("s", handles)}, ${vector(handles, layers + dimensions)}]${detail};`;
}

function surfaceTemplate([, op, shape, lanes, bits, mode]: string[]): string {
  const { name, dimensions, layers } = geometries[shape];
  const place = `[$s0, ${vector(1, layers + dimensions)}]`;
  const count = Number(lanes ?? 1);
  const suffix = `.${name}${lanes ? `.v${lanes}` : ""}.b${bits}.${mode}`;
  return op === "suld"
    ? `suld.b${suffix} \t{${placeholders("d", count)}}, ${place};`
    : `${op}${suffix} \t${place}, {${placeholders("", count, 1 + layers + dimensions)}};`;
}

/** The instruction for an intrinsic's name without `llvm.nvvm.`, if it works on an image. */
export function imageTemplate(name: string): string | undefined {
  const [family, ...words] = name.split(".");
  if (family === "txq" || family === "suq") return `${family}.${words.join("_")}.b32 \t$d0, [$s0];`;
  if (family === "istypep") return `istypep.${referenceTypes[words[0]]} \t$d0, $0;`;
  const [sampled, stored] = [texture.exec(name), surface.exec(name)];
  return sampled ? textureTemplate(sampled) : stored ? surfaceTemplate(stored) : undefined;
}

/** OpenCL names a kernel's images and samplers by their parameters. In CUDA they are only numbers. */
export function imageHandleName(handle: Value, { isOpenCl }: Subtarget): string | undefined {
  const isReference =
    isOpenCl && handle.kind === "argument" && isKernel(handle.parent) && imageKindOf(handle);
  return isReference ? parameterName(handle.parent, handle.index) : undefined;
}
