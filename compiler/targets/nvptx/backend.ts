import type { Backend } from "../../codegen/backend.ts";
import { UnsupportedError } from "../../passes/pass.ts";

const backend: Backend = {
  pipeline: () => [],
  emit() {
    throw new UnsupportedError("PTX output");
  },
};

export default backend;
