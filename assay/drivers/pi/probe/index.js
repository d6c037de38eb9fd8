// The probe, as an extension of Pi's main session. It runs inside the target, never in the harness.
import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { veto } from "./veto.js";

const TICK_MILLISECONDS = 50;
const orders = JSON.parse(process.env.ASSAY_PROBE);

function report(event, fields = {}) {
  appendFileSync(orders.log, `${JSON.stringify({ event, ...fields })}\n`);
}

function describeSelf(pi, context) {
  const program = pi.getAllTools().find(tool => tool.name === "subagent").sourceInfo.path;
  let folder = dirname(program);
  while (!existsSync(join(folder, "package.json")) && folder !== dirname(folder)) folder = dirname(folder);
  return {
    version: JSON.parse(readFileSync(join(folder, "package.json"))).version,
    program,
    host: process.argv[1],
    interpreter: `Node ${process.version}`,
    pid: process.pid,
    profile: null,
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

async function ask(context) {
  context.ui.notify("A notice.");
  report("answer", { confirmed: await context.ui.confirm("A question", "Go on?") });
}

// A child in the foreground is a tool call. One in the background has events on the bus.
function watchChildren(pi) {
  const inBackground = new Map();
  let latest;
  const onLaunch = (kind, statusOf) =>
    pi.on(kind, event => {
      if (event.toolName !== "subagent") return;
      latest = event.toolCallId.split("_")[2];
      const status = statusOf(event);
      const tool = event.partialResult?.details?.progress?.[0]?.currentTool;
      if (status) report("child", { id: latest, status, agent: event.args?.agent, tool });
    });
  onLaunch("tool_execution_start", ({ args }) => !args.async && "started");
  onLaunch("tool_execution_update", () => "progress");
  onLaunch("tool_execution_end", ({ result, isError }) => !result.details?.asyncId && (isError ? "failed" : "completed"));
  pi.events.on("subagent:async-started", ({ id }) => {
    inBackground.set(id, latest);
    report("child", { id: latest, status: "started" });
  });
  pi.events.on("subagent:jobs-changed", () => {
    for (const id of inBackground.values()) report("child", { id, status: "progress" });
  });
  pi.events.on("subagent:async-complete", ({ id, success }) => {
    report("child", { id: inBackground.get(id), status: success ? "completed" : "failed" });
  });
}

const COMMANDS = {
  ask: (_pi, context) => ask(context),
  save: (pi, _context, { value }) => pi.appendEntry("probe", value),
  place: (_pi, context) => report("place", { id: context.sessionManager.getLeafId() }),
  go_back: (_pi, context, { id }) => context.navigateTree(id),
  state(_pi, context) {
    const saved = context.sessionManager.getBranch().filter(entry => entry.customType === "probe");
    report("state", { values: saved.map(entry => entry.data) });
  },
  async request(pi, _context, { method, params }) {
    const requestId = crypto.randomUUID();
    const reply = new Promise(resolve => pi.events.on(`subagents:rpc:v1:reply:${requestId}`, resolve));
    pi.events.emit("subagents:rpc:v1:request", { version: 1, requestId, method, params });
    report("reply", { reply: await reply });
  },
  theme: (_pi, context) => context.ui.setTheme("light"),
  reload: (_pi, context) => context.reload(),
  list_tools(pi) {
    const tools = pi.getAllTools().map(({ name, sourceInfo }) => [name, sourceInfo.path]);
    report("tools", { tools: tools.filter(([name]) => name.startsWith("probe")) });
  },
};

export default function register(pi) {
  // A child in the background loads the installed packages too.
  if (process.env.PI_SUBAGENT_PARENT_SESSION) return;
  report("registered");

  pi.on("session_start", (_event, context) => report("self", describeSelf(pi, context)));
  pi.on("agent_start", () => report("turn"));
  pi.on("session_shutdown", () => report("shutdown"));
  pi.on("auto_retry_end", () => sleep(orders.retry_end_seconds * 1000));
  if (orders.ask_each_turn) pi.on("before_agent_start", (_event, context) => ask(context));
  if (orders.timer) keepTimer(pi);
  watchChildren(pi);
  veto(pi);

  pi.registerTool({
    name: "probe_tool",
    label: "Probe",
    description: "Reports that it was called.",
    parameters: { type: "object", properties: {} },
    async execute(_id, _call, _signal, _onUpdate, context) {
      report("tool", { builtin: Boolean(context.executeTool) });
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
