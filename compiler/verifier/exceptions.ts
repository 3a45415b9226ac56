// Where exception pads may stand, and which edges may enter them.
import type { BasicBlock } from "../ir/basic-block.ts";
import { nullValue } from "../ir/constants.ts";
import type { Instruction } from "../ir/instruction.ts";
import type {
  CatchSwitch,
  ExceptionInstruction,
  FuncletPad,
  FuncletReturn,
  LandingPad,
} from "../ir/instructions/exceptions.ts";
import type { Value } from "../ir/value.ts";
import { checkFuncletUnwinds, parentPadOf } from "./funclets.ts";
import type { FunctionFacts, Verifier } from "./verifier.ts";
import { check } from "./violation.ts";

const titles = {
  landingpad: "LandingPadInst",
  resume: "ResumeInst",
  catchpad: "CatchPadInst",
  cleanuppad: "CleanupPadInst",
  catchswitch: "CatchSwitchInst",
};

function checkPersonality(instruction: Exclude<ExceptionInstruction, FuncletReturn>): void {
  check(
    instruction.function.headerConstant("personality"),
    `${titles[instruction.kind]} needs to be in a function with a personality.`,
    instruction,
  );
}

function checkComesFirst(pad: LandingPad | FuncletPad | CatchSwitch): void {
  check(
    pad.parent.firstNonPhi === pad,
    `${titles[pad.kind]} not the first non-PHI instruction in the block.`,
    pad,
  );
}

/** The pad that an unwind edge starts within. It is undefined for an edge that is never taken. */
function sourcePad(edge: Instruction, pad: FuncletPad | CatchSwitch): Value | undefined {
  if (edge.kind === "catchswitch") return edge;
  if (edge.kind === "cleanupret") {
    check(edge.pad !== pad.parentPad, "A cleanupret must exit its cleanup", edge);
    return edge.pad;
  }
  check(
    edge.kind === "invoke" && edge.successors[0] !== pad.parent,
    "EH pad must be jumped to via an unwind edge",
    pad,
    edge,
  );
  if (edge.intrinsic && edge.hasAttribute("nounwind") && !edge.intrinsic.startsWith("llvm.objc."))
    return undefined;
  return edge.bundle("funclet")?.at(0) ?? nullValue(pad.type);
}

/** An edge may leave any number of pads, but enters only one. */
function checkUnwindEdge(edge: Instruction, pad: FuncletPad | CatchSwitch): void {
  const left = new Set<Value>();
  for (let from = sourcePad(edge, pad); from; from = parentPadOf(from)) {
    check(from !== pad, "EH pad cannot handle exceptions raised within it", from, edge);
    if (from === pad.parentPad) return;
    check(from.kind !== "none", "A single unwind edge may only enter one EH pad", edge);
    check(!left.has(from), "EH pad jumps through a cycle of pads", from);
    check(parentPadOf(from), "Parent pad must be catchpad/cleanuppad/catchswitch", edge);
    left.add(from);
  }
}

function checkEdgesInto(pad: LandingPad | FuncletPad | CatchSwitch): void {
  const block = pad.parent;
  check(!block.isEntry, "EH pad cannot be in entry block.", pad);
  const edges = block.predecessors.map((predecessor) => predecessor.terminator);
  if (pad.kind === "landingpad") {
    const isUnwind = (edge: Instruction): boolean => edge.kind === "invoke" && edge.successors[0] !== block;
    check(
      edges.every(isUnwind),
      "Block containing LandingPadInst must be jumped to only by the unwind edge of an invoke.",
      pad,
    );
  } else if (pad.kind === "catchpad") {
    const { parentPad } = pad;
    check(
      edges.every((edge) => edge === parentPad),
      "Block containg CatchPadInst must be jumped to only by its catchswitch.",
      pad,
    );
    check(
      parentPad.kind !== "catchswitch" || parentPad.unwindBlock !== block,
      "Catchswitch cannot unwind to one of its catchpads",
      parentPad,
      pad,
    );
  } else for (const edge of edges) checkUnwindEdge(edge, pad);
}

function checkLandingPad(verifier: Verifier, facts: FunctionFacts, pad: LandingPad): void {
  check(
    pad.cleanup || pad.operandCount > 0,
    "LandingPadInst needs at least one clause or to be a cleanup.",
    pad,
  );
  verifier.run(checkEdgesInto, pad);
  check(
    (facts.exceptionType ??= pad.type) === pad.type,
    "The landingpad instruction should have a consistent result type inside a function.",
    pad,
  );
  checkPersonality(pad);
  checkComesFirst(pad);
  for (const clause of pad.operands) {
    if (clause.type.kind !== "array")
      check(clause.type.kind === "pointer", "Catch operand does not have pointer type!", pad);
    else
      check(
        clause.kind === "aggregate" || clause.kind === "zeroinitializer",
        "Filter operand is not an array of constants!",
        pad,
      );
  }
}

function checkParent({ kind, parentPad }: FuncletPad | CatchSwitch): void {
  check(
    ["none", "catchpad", "cleanuppad"].includes(parentPad.kind),
    `${titles[kind]} has an invalid parent.`,
    parentPad,
  );
}

function checkUnwindTarget(target: BasicBlock | undefined, title: string, terminator: Instruction): void {
  check(
    !target || parentPadOf(target.firstNonPhi),
    `${title} must unwind to an EH block which is not a landingpad.`,
    terminator,
  );
}

function checkFuncletPad(verifier: Verifier, facts: FunctionFacts, pad: FuncletPad): void {
  checkPersonality(pad);
  if (pad.kind === "catchpad")
    check(
      pad.parentPad.kind === "catchswitch",
      "CatchPadInst needs to be directly nested in a CatchSwitchInst.",
      pad.parentPad,
    );
  checkComesFirst(pad);
  if (pad.kind === "cleanuppad") checkParent(pad);
  verifier.run(checkEdgesInto, pad);
  checkFuncletUnwinds(facts, pad);
}

function checkCatchSwitch(facts: FunctionFacts, pad: CatchSwitch): void {
  const { unwindBlock, handlers } = pad;
  checkPersonality(pad);
  checkComesFirst(pad);
  checkParent(pad);
  checkUnwindTarget(unwindBlock, titles.catchswitch, pad);
  if (unwindBlock && parentPadOf(unwindBlock.firstNonPhi) === pad.parentPad)
    facts.siblingUnwinds.set(pad, pad);
  check(handlers.length > 0, "CatchSwitchInst cannot have empty handler list", pad);
  for (const handler of handlers)
    check(
      handler.firstNonPhi.kind === "catchpad",
      "CatchSwitchInst handlers must be catchpads",
      pad,
      handler,
    );
  checkEdgesInto(pad);
}

export function checkExceptionInstruction(
  verifier: Verifier,
  facts: FunctionFacts,
  instruction: ExceptionInstruction,
): void {
  switch (instruction.kind) {
    case "landingpad":
      return checkLandingPad(verifier, facts, instruction);
    case "resume": {
      const { type } = instruction.operand(0);
      checkPersonality(instruction);
      return check(
        (facts.exceptionType ??= type) === type,
        "The resume instruction should have a consistent result type inside a function.",
        instruction,
      );
    }
    case "catchswitch":
      return checkCatchSwitch(facts, instruction);
    case "catchret":
      return check(
        instruction.pad.kind === "catchpad",
        "CatchReturnInst needs to be provided a CatchPad",
        instruction,
        instruction.pad,
      );
    case "cleanupret":
      check(
        instruction.pad.kind === "cleanuppad",
        "CleanupReturnInst needs to be provided a CleanupPad",
        instruction,
        instruction.pad,
      );
      return checkUnwindTarget(instruction.target, "CleanupReturnInst", instruction);
    default:
      checkFuncletPad(verifier, facts, instruction);
  }
}
