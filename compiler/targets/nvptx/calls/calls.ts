// A function's arguments and result, and its calls.
import { declaredAlignment } from "../../../analysis/dereferenceable.ts";
import type { Access, Node } from "../../../codegen/graph/node.ts";
import type { BlockBuilder } from "../../../codegen/graph/translate/block-builder.ts";
import { intType, noValue } from "../../../codegen/graph/value-type.ts";
import { Trait } from "../../../codegen/mir/machine.ts";
import type { CallInstruction } from "../../../ir/instructions/calls.ts";
import type { Return } from "../../../ir/instructions/control.ts";
import { addressSpaceOf } from "../../../ir/types.ts";
import type { Value } from "../../../ir/value.ts";
import { UnsupportedError } from "../../../passes/pass.ts";
import { effectful, statement, symbol, verbatim } from "../machine/opcodes.ts";
import type { Nvptx } from "../select/legality.ts";
import { castAddress } from "../select/translate.ts";
import { Space } from "../subtarget.ts";
import {
  declareParameter,
  isKernel,
  parameterName,
  signatureOf,
  signatureOfCall,
  type Parameter,
  type Signature,
} from "./parameters.ts";
import { loadParameter, parameterAccess, runsOf, storeParameter } from "./transfers.ts";

const addressOf = ({ graph, layout }: BlockBuilder, name: string): Node =>
  symbol(graph, intType(layout.pointerBits()), name);

export function translateArguments(builder: BlockBuilder, { options }: Nvptx): Map<Value, Node[]> {
  const { graph, state, layout } = builder;
  const fn = state.machineFunction.ir;
  const { parameters } = signatureOf(fn, options);
  const translateArgument = (index: number): Node[] => {
    const name = parameterName(fn, index);
    if (!parameters[index].isByValue)
      return loadParameter(builder, parameters[index], addressOf(builder, name), undefined, index + 1);
    if (isKernel(fn)) return [addressOf(builder, name)];
    // Taking the address of a device function's parameter copies it into local memory.
    const local = graph.node("parameter", intType(layout.pointerBits(Space.local)), [], { text: name });
    return [castAddress(builder, local, Space.local, Space.generic)];
  };
  return new Map(
    fn.args.filter(({ hasUses }) => hasUses).map((argument) => [argument, translateArgument(argument.index)]),
  );
}

export function translateReturn(
  { value, function: fn }: Return,
  builder: BlockBuilder,
  { options }: Nvptx,
): Node[] {
  if (value) {
    builder.write();
    storeParameter(
      builder,
      signatureOf(fn, options).result!,
      addressOf(builder, "func_retval0"),
      builder.piecesOf(value),
      // As in LLVM, only the optimiser finds that the stores are independent.
      builder.optimises ? undefined : () => builder.write(),
    );
  }
  statement(builder.graph, "ret;", builder.terminator(), [], Trait.terminator | Trait.return | Trait.barrier);
  return [];
}

function copyByValue(builder: BlockBuilder, parameter: Parameter, address: Node, argument: Value): void {
  const { graph, layout } = builder;
  const isInFrame =
    builder.state.stackObjects.has(argument) && addressSpaceOf(argument.type) === Space.generic;
  const space = isInFrame ? Space.local : addressSpaceOf(argument.type);
  const source = isInFrame
    ? castAddress(builder, builder.nodeOf(argument), Space.generic, Space.local)
    : builder.nodeOf(argument);
  const align = Math.max(
    parameter.attributes.get("align") ?? layout.abiAlignment(parameter.type),
    declaredAlignment(argument, layout),
  );
  const access: Access = { space, type: noValue, align, offset: 0 };
  for (const { type, offset } of runsOf(parameter, builder)) {
    const value = graph.load(type, ...graph.part(source, access, type, offset), builder.alongside("read"));
    graph.store(
      value,
      ...graph.part(address, parameterAccess(parameter), type, offset),
      builder.alongside("write"),
    );
  }
}

function prototype({ result, parameters }: Signature, call: CallInstruction, { subtarget }: Nvptx): string {
  const list = parameters.map((parameter) => declareParameter(parameter, "_")).join(", ");
  const neverReturns = !result && call.hasAttribute("noreturn") && subtarget.has(30, 64);
  return `.callprototype ${result ? `(${declareParameter(result, "_")}) ` : "()"}_ (${list})${neverReturns ? " .noreturn" : ""};`;
}

export function translateCall(call: CallInstruction, builder: BlockBuilder, target: Nvptx): Node[] {
  const { graph } = builder;
  const signature = signatureOfCall(call, target.options);
  const { result, parameters } = signature;
  if (call.functionType.variadic || call.tail === "musttail")
    throw new UnsupportedError(`a ${call.tail === "musttail" ? "musttail" : "variadic"} call`, call);
  if (call.bundles.length > 0)
    throw new UnsupportedError(`the operand bundle "${call.bundles[0].tag}"`, call);
  if ([...parameters, result].some((parameter) => parameter?.size === 0))
    throw new UnsupportedError("an argument or result of no size", call);
  const number = target.subtarget.calls++;
  const line = (text: string, operands?: Node[], traits?: number): Node =>
    statement(graph, text, builder.write(), operands, traits);

  line(`{ // callseq ${number}, 0`);
  parameters.forEach((parameter, index) => line(`${declareParameter(parameter, `param${index}`)};`));
  if (result) line(`${declareParameter(result, "retval0")};`);
  builder.write();
  parameters.forEach((parameter, index) => {
    const [address, argument] = [addressOf(builder, `param${index}`), call.operand(index)];
    if (parameter.isByValue) copyByValue(builder, parameter, address, argument);
    else storeParameter(builder, parameter, address, builder.piecesOf(argument));
  });

  const { callee } = call;
  const isDirect = call.calledFunction !== undefined || callee.kind === "alias";
  const [results, args] = [
    result ? " (retval0), " : " ",
    `(${parameters.map((_, index) => `param${index}`).join(", ")})`,
  ];
  const traits = effectful | Trait.call | Trait.convergent;
  if (isDirect) line(`call.uni${results}${verbatim(callee.name)}, ${args};`, [], traits);
  else {
    statement(
      graph,
      `prototype_${number} : ${prototype(signature, call, target)}`,
      builder.alongside("write"),
    );
    line(`call${results}$0, ${args}, prototype_${number};`, [builder.nodeOf(callee)], traits);
  }
  const pieces = result ? loadParameter(builder, result, addressOf(builder, "retval0"), builder.read()) : [];
  line(`} // callseq ${number}`);
  return pieces;
}
