// The part of the probe that runs in each child.
import { execFile } from "node:child_process";
import { veto } from "./veto.js";

const orders = JSON.parse(process.env.ASSAY_PROBE);
const run = command => new Promise(resolve => execFile(command, resolve));

export default function register(pi) {
  veto(pi);
  if (orders.child_set_up) pi.on("session_start", async () => void (await run(orders.child_set_up)));
  if (orders.child_shutdown) pi.on("session_shutdown", async () => void (await run(orders.child_shutdown)));
  // A child hands its result over by saying something and calling no tool.
  pi.on("message_end", async ({ message }) => {
    if (orders.before_yield && message.stopReason === "stop") await run(orders.before_yield);
  });
  for (const hook of orders.note_hooks ? ["tool_call", "tool_result"] : []) {
    pi.on(hook, ({ toolCallId, toolName }) => void pi.appendEntry(hook, { toolCallId, toolName }));
  }
}
