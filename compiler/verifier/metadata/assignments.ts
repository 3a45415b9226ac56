// A `!DIAssignID` links an instruction with the `#dbg_assign` records that describe it, all in one function.
import type { DebugRecord } from "../../ir/debug-record.ts";
import type { Instruction } from "../../ir/instruction.ts";
import type { Metadata, MetadataNode } from "../../ir/metadata.ts";
import type { Verifier } from "../verifier.ts";
import { checkDebugInfo } from "../violation.ts";

export interface Assignment {
  instruction?: Instruction;
  record?: DebugRecord;
}

function assignmentOf({ assignments }: Verifier, id: Metadata): Assignment {
  const assignment = assignments.get(id) ?? {};
  assignments.set(id, assignment);
  return assignment;
}

export function checkAssigningInstruction(
  instruction: Instruction,
  id: MetadataNode,
  verifier: Verifier,
): void {
  const assigns =
    instruction.kind === "alloca" ||
    instruction.kind === "store" ||
    (instruction.kind === "call" && instruction.intrinsic);
  checkDebugInfo(assigns, "!DIAssignID attached to unexpected instruction kind", instruction, id);
  const assignment = assignmentOf(verifier, id);
  const { record } = assignment;
  assignment.instruction ??= instruction;
  checkDebugInfo(
    !record || record.owner?.function === instruction.function,
    "inst not in same function as #dbg_assign",
    instruction,
    record,
  );
}

export function checkAssignRecord(verifier: Verifier, record: DebugRecord, id: Metadata): void {
  const assignment = assignmentOf(verifier, id);
  const { instruction } = assignment;
  assignment.record ??= record;
  checkDebugInfo(
    !instruction || record.owner?.function === instruction.function,
    "DVRAssign not in same function as inst",
    record,
    instruction,
  );
}
