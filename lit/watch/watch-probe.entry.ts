// Preloaded into the workers of a watched run. It notes what the tools imported while they ran.
import { noteModulesAtExit } from "./loaded-modules.ts";

noteModulesAtExit();
