// Ends the process, naming the input, when one input takes too long. A loop cannot be stopped from its own thread.
import { Worker } from "node:worker_threads";

/** Processor time, so that a busy machine is not taken for a hang. */
const limitSeconds = 30;
const current = Buffer.from(new SharedArrayBuffer(4096));

const watcher = `
const current = Buffer.from(require("node:worker_threads").workerData);
let watched, since;
setInterval(() => {
  const [description] = current.toString().split("\\0");
  if (description !== watched) [watched, since] = [description, process.cpuUsage()];
  if (watched === "" || process.cpuUsage(since).user < ${limitSeconds}e6) return;
  require("node:fs").writeSync(2, "hang: " + watched + "\\n");
  process.kill(process.pid, "SIGKILL");
}, 1000);`;
new Worker(watcher, { eval: true, execArgv: [], workerData: current.buffer }).unref();

/** An empty description stops the clock. */
export function attempting(description: string): void {
  current.write(`${description}\0`);
}
