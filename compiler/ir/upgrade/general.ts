// The old forms of intrinsics that belong to no target.
import { stripPointerCasts } from "../../analysis/pointers.ts";
import { attributesOfParameter, setAttributesOfParameter } from "../attributes.ts";
import { constantInt, nullValue } from "../constants.ts";
import { declareFunction } from "../declarations.ts";
import type { CallInstruction } from "../instructions/calls.ts";
import { scalarBits, scalarType, type FunctionType, type Type } from "../types.ts";
import { numberOf, takes, type Expansion, type Replacement, type UpgradeRule } from "./rule.ts";

/** It has gained parameters at the end, for which old calls pass zero. */
export function extended(
  name: RegExp,
  becomes: string,
  count: number,
  added: (old: FunctionType) => Type,
): Replacement {
  const padded = <Item>(items: readonly Item[], padding: Item): Item[] =>
    Array.from({ length: count }, (_, index) => items[index] ?? padding);
  return {
    name,
    becomes,
    when: ({ parameters }) => parameters.length < count && parameters.length > 0,
    parameters: (old, type) => padded(old, added(type)),
    rewrite: ({ args, call }, callAnew) => callAnew(padded(args, nullValue(added(call.functionType)))),
  };
}

function alignArgument(call: CallInstruction, index: number, align: number): void {
  if (align > 0)
    setAttributesOfParameter(call, index, attributesOfParameter(call, index).with("align", align));
}

/** The alignment, which followed the address, is now an attribute of the address. */
function maskedAccess(name: RegExp, addressIndex: number): Replacement {
  return {
    name,
    becomes: "masked.$1",
    when: takes(4),
    parameters: (old) => old.toSpliced(addressIndex + 1, 1),
    rewrite({ call, args }, callAnew) {
      const access = callAnew(args.toSpliced(addressIndex + 1, 1));
      const element = scalarType(addressIndex === 0 ? call.type : args[0].type);
      alignArgument(
        access,
        addressIndex,
        numberOf(args[addressIndex + 1]) || call.module.dataLayout.abiAlignment(element),
      );
      access.attachments = call.attachments;
      return access;
    },
  };
}

const memoryTransfer: Replacement = {
  name: /^(memcpy|memmove|memset)\./,
  becomes: "$1",
  when: takes(5),
  parameters: (old) => old.toSpliced(3, 1),
  rewrite({ call, args }, callAnew) {
    const transfer = callAnew(args.toSpliced(3, 1));
    transfer.attributes = call.attributes;
    transfer.parameterAttributes = call.parameterAttributes.toSpliced(3, 1);
    for (const index of [0, 1])
      if (args[index].type.kind === "pointer") alignArgument(transfer, index, numberOf(args[3]));
    return transfer;
  },
};

/** A marker has lost its size, and now applies to allocas alone. */
const lifetime: Expansion = {
  name: /^lifetime\.(start|end)/,
  shape: /^vip$/,
  // LLVM 22 leaves this declaration behind, and checks that were generated from its output expect it.
  prepare({ parent, context, args: [{ type }] }, match) {
    declareFunction(
      parent,
      `llvm.${match[0]}.i${scalarBits(type)}`,
      context.function(context.void, [type]),
    ).intrinsic = `llvm.${match[0]}`;
  },
  expand({ args, build, match }) {
    const slot = stripPointerCasts(args[1]);
    return slot.kind === "alloca" ? build.intrinsic(`llvm.${match[0]}`, [slot.type], [slot]) : undefined;
  },
};

const splice: Expansion = {
  name: /^(experimental\.)?vector\.splice(?!\.left|\.right)/,
  shape: /^vvvi$/,
  expand({ args, build, call }) {
    const offset = numberOf(args[2]);
    const distance = constantInt(call.context.i32, Math.abs(offset));
    return build.intrinsic(
      `llvm.vector.splice.${offset < 0 ? "right" : "left"}`,
      [call.type],
      [args[0], args[1], distance],
    );
  },
};

export const generalRules: readonly UpgradeRule[] = [
  lifetime,
  memoryTransfer,
  splice,
  maskedAccess(/^masked\.(load|gather)/, 0),
  maskedAccess(/^masked\.(store|scatter)/, 1),
  extended(/^(ct[lt]z)\./, "$1", 2, ({ context }) => context.i1),
  extended(/^objectsize\./, "objectsize", 4, ({ context }) => context.i1),
  extended(/^((?:ptr|var)\.annotation)/, "$1", 5, ({ parameters, context }) => parameters[1] ?? context.ptr),
  {
    ...extended(/^coro\.end$/, "coro.end", 3, ({ context }) => context.simple("token")),
    result: ({ context }) => context.void,
  },
  {
    name: /^experimental\.(vector\.(?:extract(?!\.last)|insert|reverse|(?:de)?interleave2|partial\.reduce\.add)|stepvector)/,
    becomes: "$1",
  },
  { name: /^experimental\.vector\.reduce\.(?:v2\.)?([a-z]+)\./, becomes: "vector.reduce.$1" },
  { name: /^flt\.rounds$/, becomes: "get.rounding" },
  { name: /^invariant\.group\.barrier/, becomes: "launder.invariant.group" },
  { name: /^thread\.pointer$/, becomes: "thread.pointer", rewrite: (_, callAnew) => callAnew([]) },
  { name: /^stackprotectorcheck$/, shape: /^v/, expand: () => undefined },
];
