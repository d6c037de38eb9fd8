// The probe, as an extension of OMP. It runs inside the target, never in the harness.
import { appendFileSync } from "node:fs";

const TICK_MILLISECONDS = 50;
const orders = JSON.parse(process.env.ASSAY_PROBE);

function report(event, fields = {}) {
  appendFileSync(orders.log, `${JSON.stringify({ event, ...fields })}\n`);
}

function describeSelf(pi, context) {
  return {
    version: pi.pi.VERSION,
    // A compiled build has its entry point inside the executable.
    program: Bun.main.startsWith("/$bunfs/") ? process.execPath : Bun.main,
    interpreter: `Bun ${Bun.version}`,
    pid: process.pid,
    profile: /\/profiles\/([^/]+)\/agent$/.exec(pi.pi.getAgentDir())?.[1] ?? null,
    mode: context.mode === "tui" ? "terminal" : context.mode,
  };
}

function keepTimer(pi) {
  const timers = [];
  pi.on("session_start", () => {
    const timer = crypto.randomUUID();
    timers.push(setInterval(() => report("tick", { timer }), TICK_MILLISECONDS));
  });
  pi.on("session_shutdown", () => timers.splice(0).forEach(clearInterval));
}

const COMMANDS = {
  nothing() {},
  reload: (_pi, context) => context.reload(),
  list_tools(pi) {
    const tools = pi.getAllTools().map(({ name, sourceInfo }) => [name, sourceInfo.path]);
    report("tools", { tools: tools.filter(([name]) => name.startsWith("probe")) });
  },
  async save_role_to_project(pi, _context, { role, selector }) {
    pi.pi.settings.setProjectModelRole(role, selector);
    await pi.pi.settings.flush();
  },
};

// OMP calls this for the main session, and again for each child.
export default function register(pi) {
  const isChild = () => pi.getActiveTools().includes("yield");
  report("registered");

  pi.on("session_start", async (_event, context) => {
    if (!isChild()) report("self", describeSelf(pi, context));
    else if (orders.child_set_up) await Bun.spawn([orders.child_set_up]).exited;
  });
  pi.on("agent_start", () => isChild() || report("turn"));
  pi.on("tool_call", async ({ toolName }) => {
    if (orders.before_yield && toolName === "yield") await Bun.spawn([orders.before_yield]).exited;
  });
  for (const hook of orders.note_hooks ? ["tool_call", "tool_result"] : []) {
    pi.on(hook, ({ toolCallId, toolName }) => pi.appendEntry(hook, { toolCallId, toolName }));
  }
  if (orders.timer) keepTimer(pi);

  pi.registerTool({
    name: "probe_tool",
    label: "Probe",
    description: "Reports that it was called.",
    parameters: { type: "object", properties: {} },
    loadMode: "essential",
    async execute() {
      report("tool");
      return { content: [{ type: "text", text: "Reported." }] };
    },
  });
  pi.registerCommand("probe", {
    description: "Carries out one order.",
    async handler(line, context) {
      const details = JSON.parse(line);
      report("command", details);
      await COMMANDS[details.order](pi, context, details);
    },
  });
}
