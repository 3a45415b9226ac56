// The plain fields of a function's MIR document, in order, with their defaults.

export const functionFlags = {
  exposesReturnsTwice: false,
  legalized: false,
  regBankSelected: false,
  selected: false,
  failedISel: false,
  tracksRegLiveness: false,
  hasWinCFI: false,
};

export const laterFunctionFlags = {
  callsEHReturn: false,
  callsUnwindInit: false,
  hasEHContTarget: false,
  hasEHScopes: false,
  hasEHFunclets: false,
  isOutlined: false,
  debugInstrRef: false,
  failsVerification: false,
  tracksDebugUserValues: false,
};

export const frameFields = {
  isFrameAddressTaken: false,
  isReturnAddressTaken: false,
  hasStackMap: false,
  hasPatchPoint: false,
  stackSize: 0,
  offsetAdjustment: 0,
  maxAlignment: 0,
  adjustsStack: false,
  hasCalls: false,
  stackProtector: "",
  functionContext: "",
  maxCallFrameSize: 0xffffffff,
  cvBytesOfCalleeSavedRegisters: 0,
  hasOpaqueSPAdjustment: false,
  hasVAStart: false,
  hasMustTailInVarArgFunc: false,
  hasTailCall: false,
  isCalleeSavedInfoValid: false,
  localFrameSize: 0,
};

/** Lists that no target here fills. */
export const unusedLists = ["entry_values", "callSites", "debugValueSubstitutions", "constants"];

export const debugInfoFields = ["debug-info-variable", "debug-info-expression", "debug-info-location"];
