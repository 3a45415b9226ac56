// What every instruction must satisfy, and the way to the rules of each opcode.
import { isAvailableAt, isAvailableAtStart, edgeDominates } from "../analysis/control-flow.ts";
import type { Instruction } from "../ir/instruction.ts";
import { CallInstruction } from "../ir/instructions/calls.ts";
import { isInstruction, type Use } from "../ir/value.ts";
import { checkCall, checkCalleeUse } from "./calls.ts";
import { checkConstant } from "./constants.ts";
import { checkExceptionInstruction } from "./exceptions.ts";
import { checkAccess, checkAddress, checkAlloca } from "./memory.ts";
import { checkAttachments } from "./metadata/attachments.ts";
import { checkMetadataOperand } from "./metadata/graph.ts";
import { checkOperation } from "./operations.ts";
import type { FunctionFacts, Verifier } from "./verifier.ts";
import { check, fail } from "./violation.ts";

function reachesUse(
  facts: FunctionFacts,
  definition: Instruction,
  user: Instruction,
  index: number,
): boolean {
  const home = definition.parent;
  const place = user.kind === "phi" ? user.incomingBlocks[index] : user.parent;
  // Most uses are settled without a dominator tree.
  if (definition.kind !== "invoke") {
    if (home === place ? user.kind === "phi" || definition.comesBefore(user) : home.isEntry) return true;
  } else if (definition.successors[0] === definition.successors[1]) return true;
  const { dominators } = facts;
  if (!dominators.isReachable(place)) return true;
  if (user.kind !== "phi") return isAvailableAt(dominators, definition, user);
  if (definition.kind !== "invoke") return isAvailableAtStart(dominators, definition, place);
  const [normal] = definition.successors;
  return (home === place && normal === user.parent) || edgeDominates(dominators, home, normal, place);
}

function checkInstructionOperand(
  facts: FunctionFacts,
  user: Instruction,
  definition: Instruction,
  index: number,
): void {
  if (!definition.block) fail("Referring to an instruction that is not in a basic block!", user);
  if (definition.block.owner !== facts.owner) fail("Referring to an instruction in another function!", user);
  if (reachesUse(facts, definition, user, index)) return;
  check(definition !== user || user.kind === "phi", "Only PHI nodes may reference their own value!", user);
  fail("Instruction does not dominate all uses!", definition, user);
}

function checkOperand(verifier: Verifier, facts: FunctionFacts, user: Instruction, use: Use): void {
  const { value } = use;
  if (value.category === "data") return;
  if (isInstruction(value)) return checkInstructionOperand(facts, user, value, use.index);
  switch (value.kind) {
    case "block":
      return check(value.owner === facts.owner, "Referring to a basic block in another function!", user);
    case "argument":
      return check(value.parent === facts.owner, "Referring to an argument in another function!", user);
    case "metadata":
      return checkMetadataOperand(verifier, value.metadata, facts.owner);
    case "function":
    case "asm":
      checkCalleeUse(user, use, value);
      return check(
        value.kind === "asm" || value.owner === verifier.module,
        "Referencing function in another module!",
        user,
      );
    case "variable":
      return check(value.owner === verifier.module, "Referencing global in another module!", user);
    default:
      checkConstant(verifier, value);
  }
}

function checkOpcodeRules(verifier: Verifier, facts: FunctionFacts, instruction: Instruction): void {
  switch (instruction.kind) {
    case "load":
    case "store":
    case "cmpxchg":
    case "atomicrmw":
      return checkAccess(verifier, instruction);
    case "getelementptr":
      return checkAddress(instruction);
    case "alloca":
      return checkAlloca(verifier, instruction);
    case "call":
    case "invoke":
    case "callbr":
      return checkCall(verifier, facts, instruction);
    case "landingpad":
    case "resume":
    case "catchpad":
    case "cleanuppad":
    case "catchswitch":
    case "catchret":
    case "cleanupret":
      return checkExceptionInstruction(verifier, facts, instruction);
    default:
      checkOperation(verifier, instruction);
  }
}

export function checkInstruction(verifier: Verifier, facts: FunctionFacts, instruction: Instruction): void {
  checkOpcodeRules(verifier, facts, instruction);
  if (instruction.next && instruction.isTerminator)
    fail("Terminator found in the middle of a basic block!", instruction.parent);
  if (instruction.type.kind === "metadata")
    check(instruction instanceof CallInstruction, "Invalid use of metadata!", instruction);
  const uses = instruction.operandUses;
  for (let index = 0; index < uses.length; index++) checkOperand(verifier, facts, instruction, uses[index]);
  if (instruction.debugLocation || instruction.attachments.length > 0)
    checkAttachments(verifier, instruction);
}
