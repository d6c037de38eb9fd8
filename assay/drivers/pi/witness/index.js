// The witness, as an extension of Pi. It runs inside the target, never in the harness.
import { appendFileSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { DefaultResourceLoader } from "@earendil-works/pi-coding-agent";

const OWN_PATH = fileURLToPath(import.meta.url);
const orders = JSON.parse(readFileSync(new URL("orders.json", import.meta.url)));

const given = paths => paths.filter(path => orders.folders.some(folder => `${path}/`.startsWith(`${folder}/`)));

function report(loader, { extensions, errors }) {
  const other = [
    ...[...loader.getSkills().skills, ...loader.getPrompts().prompts].map(each => each.filePath),
    ...loader.getThemes().themes.map(theme => theme.sourcePath),
  ];
  const code = given(extensions.map(extension => extension.resolvedPath));
  appendFileSync(orders.log, `${JSON.stringify({ event: "loaded", code, other: given(other), failures: errors })}\n`);
}

// An extension is told nothing of the others, so this listens as a session asks its loader for them.
export default function register() {
  const { prototype } = DefaultResourceLoader;
  if (prototype.assayWitness) return;
  const { getExtensions } = prototype;
  const reported = new WeakSet();
  prototype.assayWitness = reported;
  prototype.getExtensions = function () {
    const result = getExtensions.call(this);
    // A child has a loader of its own, which by design is given none of the command line's.
    if (!reported.has(result) && result.extensions.some(each => each.resolvedPath === OWN_PATH)) {
      reported.add(result);
      report(this, result);
    }
    return result;
  };
}
