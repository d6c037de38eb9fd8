// A program that embeds Pi through its SDK, and takes commands as JSON lines.
// Its arguments are Pi's package, and then the extensions to load.
import { join } from "node:path";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";

// The names that Pi's docs/sdk.md gives.
const DOCUMENTED = `createAgentSession AgentSession AgentSessionRuntime SessionManager SettingsManager
  ModelRuntime DefaultResourceLoader createCodemodeExtension createToolSearchExtension
  createMcpExtension`.split(/\s+/);

const [piFolder, ...additionalExtensionPaths] = process.argv.slice(2);
const sdk = await import(pathToFileURL(join(piFolder, "dist/index.js")));
const modelRuntime = await sdk.ModelRuntime.create();
const sessions = new Map();

function send(frame) {
  process.stdout.write(`${JSON.stringify(frame)}\n`);
}

const COMMANDS = {
  async open({ session: name, model }) {
    const [provider, id] = model.split(/\/(.*)/);
    const resourceLoader = new sdk.DefaultResourceLoader({
      cwd: process.cwd(),
      agentDir: sdk.getAgentDir(),
      additionalExtensionPaths,
    });
    await resourceLoader.reload();
    const options = { model: modelRuntime.getModel(provider, id), modelRuntime, resourceLoader };
    const { session } = await sdk.createAgentSession(options);
    await session.bindExtensions({});
    session.subscribe(event => send({ ...event, session: name }));
    sessions.set(name, session);
  },
  prompt({ session: name, message }) {
    const settled = () => send({ type: "settled", session: name });
    sessions.get(name).prompt(message, { streamingBehavior: "followUp" }).then(settled, settled);
  },
  dispose: ({ session: name }) => sessions.get(name).dispose(),
  set_key: ({ provider, key }) => modelRuntime.setRuntimeApiKey(provider, key),
  missing_exports: () => DOCUMENTED.filter(name => !(name in sdk)),
};

send({ type: "ready" });
for await (const line of createInterface({ input: process.stdin })) {
  const command = JSON.parse(line);
  const head = { type: "response", id: command.id };
  try {
    send({ ...head, success: true, data: await COMMANDS[command.type](command) });
  } catch (error) {
    send({ ...head, success: false, error: String(error) });
  }
}
for (const session of sessions.values()) session.dispose();
// The extension's watchers would keep the process alive.
process.exit(0);
