// Search, filters and the arrow keys. The filters are kept in the address, before its #.

const grid = document.getElementById("grid");
const filters = document.getElementById("filters");
const rows = [...grid.querySelectorAll("tr[data-row]")];
const targetBoxes = [...filters.querySelectorAll("[name=target]")];
const FIELDS = ["words", "status", "family"];
const CONTEXT_CHARACTERS = 60;

function chosenCells(row) {
  return [...row.querySelectorAll("td")].filter((_, place) => targetBoxes[place].checked);
}

function wantedWords() {
  return filters.elements.words.value.toLowerCase().split(/\s+/).filter(Boolean);
}

// The row's own line comes first.
function textsOf(row) {
  const holders = [row, ...chosenCells(row)];
  return holders.flatMap((holder) => holder.dataset.words.split("\n"));
}

function matches(row) {
  const { status, family, differ } = filters.elements;
  const cells = chosenCells(row);
  const text = textsOf(row).join("\n").toLowerCase();
  return (
    wantedWords().every((word) => text.includes(word)) &&
    (!status.value || cells.some((cell) => cell.dataset.status.split(" ").includes(status.value))) &&
    (!family.value || family.value === row.parentElement.dataset.family) &&
    (!differ.checked || new Set(cells.map((cell) => cell.dataset.outcome)).size > 1)
  );
}

// Quotes the text that has a word which the row's title lacks.
function explainMatch(row) {
  const [title, ...texts] = textsOf(row);
  const word = wantedWords().find((each) => !title.toLowerCase().includes(each));
  const text = word && texts.find((each) => each.toLowerCase().includes(word));
  const why = row.querySelector(".why");
  why.hidden = !text;
  if (!text) return;
  const start = text.toLowerCase().indexOf(word);
  const end = start + word.length;
  const mark = document.createElement("mark");
  mark.textContent = text.slice(start, end);
  const before = text.slice(Math.max(0, start - CONTEXT_CHARACTERS), start);
  const after = text.slice(end, end + CONTEXT_CHARACTERS);
  const isCut = end + after.length < text.length;
  why.replaceChildren(start > before.length ? "…" : "", before, mark, after, isCut ? "…" : "");
}

function shownRows() {
  return rows.filter((row) => !row.hidden);
}

function showChosenColumns() {
  for (const row of grid.rows) {
    targetBoxes.forEach((box, place) => {
      row.cells[place + 1].hidden = !box.checked;
    });
  }
  const count = targetBoxes.filter((box) => box.checked).length;
  grid.style.setProperty("--targets", Math.max(count, 1));
  grid.classList.toggle("crowded", count > 3);
}

function applyFilters() {
  showChosenColumns();
  for (const row of rows) {
    row.hidden = !matches(row);
    explainMatch(row);
  }
  for (const family of grid.tBodies) {
    family.hidden = !family.querySelector("tr[data-row]:not([hidden])");
  }
  const count = shownRows().length;
  filters.elements.shown.value = `${count} of ${rows.length} rows`;
  document.getElementById("nothing").hidden = count > 0;
  filters.dispatchEvent(new Event("applied"));
}

function saveFilters() {
  const query = new URLSearchParams();
  for (const name of FIELDS) {
    if (filters.elements[name].value) query.set(name, filters.elements[name].value);
  }
  if (filters.elements.differ.checked) query.set("differ", "on");
  const chosen = targetBoxes.filter((box) => box.checked).map((box) => box.value);
  if (chosen.length < targetBoxes.length) query.set("targets", chosen.join(" "));
  const address = new URL(location);
  address.search = query;
  history.replaceState(history.state, "", address);
  applyFilters();
}

function restoreFilters() {
  const query = new URLSearchParams(location.search);
  for (const name of FIELDS) filters.elements[name].value = query.get(name) ?? "";
  filters.elements.differ.checked = query.has("differ");
  const asked = query.get("targets")?.split(" ") ?? [];
  // A link outlives a release, so a name stands for the versions that the page has of it.
  const named = (key) => targetBoxes.filter((box) => box.value.split("@")[0] === key.split("@")[0]);
  const chosen = asked.flatMap((key) => targetBoxes.find((box) => box.value === key) ?? named(key));
  for (const box of targetBoxes) box.checked = chosen.length === 0 || chosen.includes(box);
  applyFilters();
}

const MOVES = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

function moveInGrid(event) {
  const cell = event.target.closest("td");
  if (!cell || !(event.key in MOVES) || event.altKey || event.metaKey) return;
  event.preventDefault();
  const [down, right] = MOVES[event.key];
  const shown = shownRows();
  const row = shown[shown.indexOf(cell.parentElement) + down];
  const column = chosenCells(cell.parentElement).indexOf(cell) + right;
  if (row) chosenCells(row)[column]?.querySelector("a").focus();
}

grid.addEventListener("keydown", moveInGrid);
filters.addEventListener("input", saveFilters);
// The event comes before the fields are cleared.
filters.addEventListener("reset", () => setTimeout(saveFilters));
filters.elements.words.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" && event.key !== "ArrowDown") return;
  event.preventDefault();
  shownRows()[0]?.querySelector("td:not([hidden]) a")?.focus();
});
document.addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target.matches("input[type=search]")) return;
  event.preventDefault();
  filters.elements.words.select();
});
window.addEventListener("pageshow", restoreFilters);
window.addEventListener("popstate", restoreFilters);
