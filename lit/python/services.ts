import { describeFailedCall, isSystemError } from "../../support/system-error.ts";
import { ScriptError } from "../script/script-error.ts";
import type { Answer, Call } from "./connection.ts";
import * as reading from "./reading-services.ts";
import * as running from "./running-services.ts";
import * as shell from "./shell-services.ts";

type Service = (request: never, context: running.ServiceContext) => unknown;

/** By the names that Python gives to `tslit.host.call`. */
const services: Record<string, Service> = { ...reading, ...running, ...shell };

export async function answer(call: Call, context: running.ServiceContext): Promise<Answer> {
  try {
    return { value: await services[call.service](call.arguments as never, context) };
  } catch (error) {
    if (error instanceof ScriptError) return { error: error.message };
    if (isSystemError(error)) return { error: describeFailedCall(error) };
    throw error;
  }
}
