// llvm.amdgcn.cs.chain: a jump to another shader, with a new exec mask.
import { stripPointerCasts } from "../../../analysis/pointers.ts";
import { Assigner, piecesOf } from "../../../codegen/global-isel/calls/assignment.ts";
import type { Translator } from "../../../codegen/global-isel/translate/translator.ts";
import type { OperandLike } from "../../../codegen/mir/operands.ts";
import { unsupported } from "../../../codegen/mir/unsupported.ts";
import type { CallInstruction } from "../../../ir/instructions/calls.ts";
import { infoOf } from "../machine/function-info.ts";
import { classNamed, sgpr } from "../machine/registers.ts";
import { passInputs } from "./calls.ts";
import { argumentConvention, preservedMask } from "./conventions.ts";
import { send } from "./transfers.ts";

const convention = "amdgpu_cs_chain";

export function lowerChainCall(translator: Translator, call: CallInstruction): void {
  const { builder, fn, layout } = translator;
  const { subtarget } = infoOf(fn);
  const { args } = call;
  const [callee, mask, , , flags] = args;
  const registers = args.map((argument) => translator.registersOf(argument));
  const pieces = [2, 3].flatMap((index) =>
    piecesOf(args[index].type, registers[index], call.attributesOfArgument(index), layout),
  );
  const assignments = new Assigner(argumentConvention(convention, subtarget), layout).assign(pieces);
  const isPlain =
    flags.kind === "int" && flags.value === 0n && layout.sizeInBits(mask.type) === subtarget.wavefrontSize;
  if (!assignments || !isPlain) throw unsupported("this form of llvm.amdgcn.cs.chain", builder);

  const target = stripPointerCasts(callee);
  const symbol: OperandLike = target.kind === "function" ? { kind: "global", global: target, offset: 0n } : 0;
  const address =
    target.kind === "function"
      ? builder.op("G_GLOBAL_VALUE", translator.typeFor(callee.type), [symbol])
      : registers[0][0];
  const lanes = mask.kind === "int" ? mask.signedValue : registers[1][0];
  const jump = builder.create(
    `SI_CS_CHAIN_TC_W${subtarget.wavefrontSize}`,
    [],
    [address, symbol, 0, lanes, { kind: "mask", name: preservedMask(convention, subtarget) }],
  );
  send(builder, assignments, jump);
  passInputs(builder, jump, new Map(), sgpr(48, 4));
  builder.insert(jump);
  address.registerClass = classNamed("sgpr_64");
  if (typeof lanes === "object") lanes.registerClass = classNamed(`sreg_${subtarget.wavefrontSize}`);
  fn.frame.hasTailCall = true;
}
