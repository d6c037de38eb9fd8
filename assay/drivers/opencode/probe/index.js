// The probe, as a plugin of opencode.
import { execFile, execFileSync } from "node:child_process";
import { appendFileSync } from "node:fs";
import { promisify } from "node:util";

const orders = JSON.parse(process.env.ASSAY_PROBE);

function report(event, details = {}) {
  appendFileSync(orders.log, `${JSON.stringify({ event, ...details })}\n`);
}

export const Probe = async () => {
  const children = new Map();
  const tell = (session, status, details) => {
    const child = children.get(session);
    if (child) report("child", { id: child.name, agent: child.agent, status, ...details });
  };
  // The terminal runs its plugins in a worker, which is not given the arguments.
  const mode = process.argv.includes("serve") ? "rpc" : process.argv.includes("run") ? "print" : "terminal";
  report("registered");
  report("self", {
    version: execFileSync(process.execPath, ["--version"], { encoding: "utf8" }).trim(),
    program: process.execPath,
    interpreter: null,
    mode,
    profile: null,
    pid: process.pid,
  });
  return {
    tool: {
      probe_tool: {
        description: "Reports that it was called.",
        args: {},
        async execute() {
          report("tool", { builtin: false });
          return "Reported.";
        },
      },
    },
    async event({ event: { type, properties } }) {
      const title = properties.info?.parentID && /^(\w+) \(@(\S+) /.exec(properties.info.title ?? "");
      if (type === "session.created" && title) {
        children.set(properties.info.id, { name: title[1], agent: title[2] });
        tell(properties.info.id, "started");
      }
      const child = children.get(properties.sessionID);
      if (child && type === "session.error") {
        child.end = properties.error?.name === "MessageAbortedError" ? "aborted" : "failed";
      }
      // It may say more than once that a session is idle.
      if (child && type === "session.idle" && !child.hasEnded) {
        child.hasEnded = true;
        tell(properties.sessionID, child.end ?? "completed");
      }
    },
    async "chat.message"({ sessionID }) {
      if (!children.has(sessionID)) report("turn");
      else if (orders.child_set_up) await promisify(execFile)(orders.child_set_up).catch(() => {});
    },
    async "tool.execute.before"({ sessionID, tool }, { args }) {
      if (orders.refuses && JSON.stringify(args).includes(orders.refuses)) {
        throw new Error("The user's hook refuses this call.");
      }
      tell(sessionID, "progress", { tool });
    },
  };
};
