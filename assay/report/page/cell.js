// Opens the cell that the address names: #ROW/TARGET, or #ROW/TARGET/SCENARIO.
// All that is opened shares one entry of the history, above that of the grid. So Back closes a
// cell, and closing one goes back.

const dialog = document.getElementById("cell");
const message = document.getElementById("message");
const evidence = unpack(document.getElementById("evidence").textContent);
let openAnchor = null;
let opener = null;
let openedAt = 0;

function unpack(base64) {
  const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream).json();
}

function addressed() {
  const [row, target = "", number] = location.hash.slice(1).replaceAll("%40", "@").split("/");
  return { row: row.toUpperCase(), target, number };
}

// The same cell, or that of another version of its target, or the row's first.
function nearest(anchors, { row, target }) {
  const ofRow = anchors.filter((anchor) => anchor.startsWith(`${row}/`));
  const name = `${row}/${target.split("@")[0]}`;
  const ofTarget = ofRow.filter((anchor) => anchor.split("@")[0] === name);
  return ofRow.find((anchor) => anchor === `${row}/${target}`) ?? ofTarget.at(-1) ?? ofRow[0];
}

function say(element, text) {
  element.textContent = text;
  element.hidden = !text;
}

function putGridBelow() {
  const address = location.href;
  history.replaceState(null, "", location.pathname + location.search);
  history.pushState({ aboveGrid: true }, "", address);
}

async function showAddressedCell() {
  const { cells, texts, paragraphs } = await evidence;
  const asked = addressed();
  const anchor = nearest(Object.keys(cells), asked);
  say(message, asked.row && !anchor ? `This report has no row ${asked.row}.` : "");
  if (!anchor) return dialog.close();
  if (!history.state?.aboveGrid) putGridBelow();
  if (anchor !== openAnchor || !dialog.open) {
    openAnchor = anchor;
    dialog.innerHTML = cells[anchor];
    for (const block of dialog.querySelectorAll("[data-text]")) {
      block.textContent = texts[block.dataset.text].map((index) => paragraphs[index]).join("\n\n");
    }
  }
  if (!dialog.open) {
    dialog.showModal();
    openedAt = performance.now();
  }
  const isOther = asked.target && anchor !== `${asked.row}/${asked.target}`;
  const scenario = dialog.querySelector(`.scenario[data-number="${Number(asked.number)}"]`);
  const lacking = (isOther && asked.target) || (asked.number && !scenario && "such scenario");
  say(dialog.querySelector(".nearest"), lacking ? `This report has no ${lacking}. This is the nearest.` : "");
  dialog.querySelector("[aria-current=true]").scrollIntoView({ inline: "center", block: "nearest" });
  const shown = scenario ?? dialog.querySelector(".scenario[data-worst]");
  if (shown) revealScenario(shown);
  else dialog.querySelector(".content").focus();
}

function reveal(details) {
  details.open = true;
  details.querySelector("summary").focus({ preventScroll: true });
  details.scrollIntoView();
}

function revealScenario(scenario) {
  reveal(scenario);
  const stopped = scenario.querySelector(".stopped");
  stopped?.scrollIntoView({ block: "nearest" });
  // Of a step that is taller than the view, its start matters.
  stopped?.firstElementChild.scrollIntoView({ block: "nearest" });
}

// The open scenario that has the focus, or else the first in view.
function currentScenario() {
  const { top, bottom } = dialog.querySelector(".content").getBoundingClientRect();
  const inView = [...dialog.querySelectorAll(".scenario[open]")].filter((each) => {
    const box = each.getBoundingClientRect();
    return box.bottom > top + 40 && box.top < bottom;
  });
  return inView.find((each) => each.dataset.number === addressed().number) ?? inView[0];
}

async function inSameScenario(anchor) {
  const name = currentScenario()?.dataset.name;
  const other = document.createElement("template");
  other.innerHTML = (await evidence).cells[anchor];
  const scenarios = [...other.content.querySelectorAll(".scenario")];
  const same = scenarios.find((each) => each.dataset.name === name);
  return same ? `${anchor}/${same.dataset.number}` : anchor;
}

async function follow(link) {
  const anchor = link.getAttribute("href").slice(1);
  const address = `#${link.closest("nav") ? await inSameScenario(anchor) : anchor}`;
  if (dialog.open) {
    history.replaceState(history.state, "", address);
  } else {
    opener = link;
    history.pushState({ aboveGrid: true }, "", address);
  }
  await showAddressedCell();
}

async function copyCommand(button) {
  const command = button.previousElementSibling;
  getSelection().selectAllChildren(command);
  try {
    await navigator.clipboard.writeText(command.textContent);
    button.textContent = "Copied";
  } catch {
    button.textContent = "Press Ctrl+C";
  }
}

document.addEventListener("click", (event) => {
  const link = event.target.closest('a[href^="#"]');
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  follow(link);
});

// Only the backdrop belongs to the dialog itself. A drag may end there, and so may a double click.
const DOUBLE_CLICK_MILLISECONDS = 500;
let pressedOn = null;
dialog.addEventListener("pointerdown", (event) => {
  pressedOn = event.target;
});
dialog.addEventListener("click", (event) => {
  const isDouble = event.timeStamp - openedAt < DOUBLE_CLICK_MILLISECONDS;
  if (event.target === dialog && pressedOn === dialog && !isDouble) dialog.close();
  if (event.target.matches(".copy")) copyCommand(event.target);
  const bar = event.target.closest("[data-request]");
  const request = `.request[data-number="${bar?.dataset.request}"]`;
  if (bar) reveal(bar.closest(".scenario").querySelector(request));
});
dialog.addEventListener("close", () => {
  // The event is late, and by now another cell may have been asked for.
  if (dialog.open) return;
  if (history.state?.aboveGrid) history.back();
  const inGrid = document.querySelector(`:is(#grid, .checked) a[href="#${openAnchor}"]`);
  (opener?.closest("#grid") ? inGrid : (opener ?? inGrid))?.focus();
  opener = null;
});
window.addEventListener("popstate", showAddressedCell);
showAddressedCell();
