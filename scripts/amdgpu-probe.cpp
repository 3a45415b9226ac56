// Prints what the installed LLVM knows of AMDGPU, one fact a line, for generate-amdgpu-tables.ts.
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetRegisterInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"
using namespace llvm;

static const TargetSubtargetInfo &subtarget(StringRef cpu) {
  static LLVMContext context;
  static Module module("probe", context);
  std::string error;
  Triple triple("amdgcn--");
  auto *machine = TargetRegistry::lookupTarget(triple, error)->createTargetMachine(triple, cpu, "", {}, {});
  auto *type = FunctionType::get(Type::getVoidTy(context), false);
  return *machine->getSubtargetImpl(*Function::Create(type, Function::ExternalLinkage, "", module));
}

static void printOpcode(const TargetSubtargetInfo &wave64, const TargetSubtargetInfo &wave32, unsigned opcode) {
  auto &registers = *wave64.getRegisterInfo();
  auto &opcodes = *wave64.getInstrInfo();
  auto &description = opcodes.get(opcode);
  outs() << "opcode\t" << opcodes.getName(opcode) << "\t" << description.isPseudo() << "\t";
  std::pair<const char *, bool> traits[] = {
      {"terminator", description.isTerminator()}, {"branch", description.isBranch()},
      {"barrier", description.isBarrier()}, {"return", description.isReturn()}, {"call", description.isCall()},
      {"load", description.mayLoad()}, {"store", description.mayStore()},
      {"sideEffects", description.hasUnmodeledSideEffects()}, {"convergent", description.isConvergent()},
      {"variadic", description.isVariadic()}, {"meta", description.isMetaInstruction()},
      {"generic", description.isPreISelOpcode()}, {"commutative", description.isCommutable()}};
  for (auto [name, isSet] : traits) if (isSet) outs() << name << " ";
  outs() << "\t" << (description.TSFlags & 0xffffffff) << "\t" << description.getNumDefs() << "\t";
  for (unsigned index = 0; index < description.getNumOperands(); index++) {
    auto &operand = description.operands()[index];
    outs() << unsigned(operand.OperandType) << ":";
    for (auto *target : {&wave64, &wave32}) {
      auto *registerClass = target->getInstrInfo()->getRegClass(description, index);
      outs() << (registerClass ? registers.getRegClassName(registerClass) : "") << ":";
    }
    outs() << description.getOperandConstraint(index, MCOI::TIED_TO) << ":"
           << description.getOperandConstraint(index, MCOI::EARLY_CLOBBER) << " ";
  }
  for (auto implicit : {description.implicit_defs(), description.implicit_uses()}) {
    outs() << "\t";
    for (auto physical : implicit) outs() << registers.getName(physical) << " ";
  }
  outs() << "\n";
}

static void printRegisters(const TargetRegisterInfo &registers) {
  for (unsigned physical = 1; physical < registers.getNumRegs(); physical++) {
    outs() << "register\t" << registers.getName(physical) << "\t";
    for (auto unit : registers.regunits(physical)) outs() << unsigned(unit) << " ";
    outs() << "\n";
  }
  for (auto *registerClass : registers.regclasses()) {
    outs() << "class\t" << registers.getRegClassName(registerClass) << "\t"
           << registers.getRegSizeInBits(*registerClass).getFixedValue() << "\t" << registerClass->isAllocatable() << "\t";
    for (auto physical : *registerClass) outs() << registers.getName(physical) << " ";
    outs() << "\n";
  }
  for (unsigned index = 1; index < registers.getNumSubRegIndices(); index++)
    outs() << "subregister\t" << registers.getSubRegIndexName(index) << "\n";
  for (auto *name : registers.getRegMaskNames()) outs() << "mask\t" << name << "\n";
}

int main() {
  LLVMInitializeAMDGPUTargetInfo();
  LLVMInitializeAMDGPUTarget();
  LLVMInitializeAMDGPUTargetMC();
  auto &wave64 = subtarget("gfx90a");
  auto &wave32 = subtarget("gfx1100");
  auto &opcodes = *wave64.getInstrInfo();
  for (unsigned opcode = 0; opcode < opcodes.getNumOpcodes(); opcode++) printOpcode(wave64, wave32, opcode);
  printRegisters(*wave64.getRegisterInfo());
  for (auto [_, name] : opcodes.getSerializableTargetIndices()) outs() << "target-index\t" << name << "\n";
  for (auto [_, name] : opcodes.getSerializableDirectMachineOperandTargetFlags()) outs() << "operand-flag\t" << name << "\n";
  for (auto [_, name] : opcodes.getSerializableMachineMemOperandTargetFlags()) outs() << "memory-flag\t" << name << "\n";
  for (auto &processor : wave64.getAllProcessorDescriptions()) {
    outs() << "processor\t" << processor.Key << "\t";
    for (auto &feature : subtarget(processor.Key).getEnabledProcessorFeatures()) outs() << feature.Key << " ";
    outs() << "\n";
  }
}
