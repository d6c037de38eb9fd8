// The probe, as an extension of OMP. It runs inside the target, never in the harness.
import { appendFileSync } from "node:fs";

const orders = JSON.parse(process.env.ASSAY_PROBE);
let instances = 0;

function report(event, fields) {
  appendFileSync(orders.log, `${JSON.stringify({ event, ...fields })}\n`);
}

export default function register(pi) {
  // OMP imports an extension once, and calls this for the main session and then for each child.
  const isMain = instances++ === 0;

  pi.on("session_start", async (_event, context) => {
    if (isMain) {
      report("self", {
        version: pi.pi.VERSION,
        // A compiled build has its entry point inside the executable.
        program: Bun.main.startsWith("/$bunfs/") ? process.execPath : Bun.main,
        interpreter: `Bun ${Bun.version}`,
        pid: process.pid,
        profile: /\/profiles\/([^/]+)\/agent$/.exec(pi.pi.getAgentDir())?.[1] ?? null,
        mode: context.mode === "tui" ? "terminal" : context.mode,
      });
    } else if (orders.child_set_up) {
      await Bun.spawn([orders.child_set_up]).exited;
    }
  });

  if (orders.before_yield) {
    pi.on("tool_call", async ({ toolName }) => {
      if (toolName === "yield") await Bun.spawn([orders.before_yield]).exited;
    });
  }

  for (const hook of orders.note_hooks ? ["tool_call", "tool_result"] : []) {
    pi.on(hook, ({ toolCallId, toolName }) => pi.appendEntry(hook, { toolCallId, toolName }));
  }
}
