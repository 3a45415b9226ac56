// Taking away or moving the edge along which an exception leaves a block.
import type { BasicBlock } from "../../ir/basic-block.ts";
import { constantInt } from "../../ir/constants.ts";
import type { Instruction } from "../../ir/instruction.ts";
import { CallInstruction } from "../../ir/instructions/calls.ts";
import { Branch } from "../../ir/instructions/control.ts";
import { CatchSwitch, FuncletReturn } from "../../ir/instructions/exceptions.ts";
import { metadataNode } from "../../ir/metadata.ts";
import { Builder } from "../../ir/builder.ts";
import { narrowTerminator } from "../editing/terminators.ts";
import { total, weightsOf } from "../editing/weights.ts";

function callFor(invoke: CallInstruction): CallInstruction {
  const {
    context,
    functionType,
    callee,
    args,
    bundles,
    callingConvention,
    attributes,
    returnAttributes,
    parameterAttributes,
    attachments,
  } = invoke;
  const call = new CallInstruction("call", functionType, callee, args, { bundles });
  Object.assign(call, { callingConvention, attributes, returnAttributes, parameterAttributes, attachments });
  const weights = weightsOf(invoke);
  if (weights) {
    const count = total(weights);
    call.setMetadata(
      "prof",
      count >> 32n ? undefined : metadataNode(context, ["branch_weights", constantInt(context.i32, count)]),
    );
  }
  return call;
}

/** Makes exceptions go straight to the caller. Returns what stands for the old terminator. */
export function removeUnwindEdge({ terminator }: BasicBlock): Instruction {
  let replacement: Instruction;
  if (terminator.kind === "cleanupret")
    replacement = new FuncletReturn("cleanupret", terminator.pad, undefined);
  else if (terminator.kind === "catchswitch")
    replacement = new CatchSwitch(terminator.parentPad, undefined, terminator.handlers);
  else replacement = new Builder(terminator).insert(callFor(terminator as CallInstruction));
  replacement.takeName(terminator);
  terminator.replaceAllUsesWith(replacement);
  narrowTerminator(terminator, replacement.isTerminator ? replacement : new Branch(terminator.successors[0]));
  return replacement;
}
