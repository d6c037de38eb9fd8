// Search, filters and the arrow keys.

const grid = document.getElementById("grid");
const filters = document.getElementById("filters");
const rows = [...grid.querySelectorAll("tr[data-row]")];

function matches(row) {
  const { words, status, family, differ } = filters.elements;
  const wanted = words.value.toLowerCase().split(/\s+/);
  const statuses = [...row.querySelectorAll("td")].map((cell) => cell.dataset.status);
  return (
    wanted.every((word) => row.dataset.words.includes(word)) &&
    (!status.value || statuses.includes(status.value)) &&
    (!family.value || family.value === row.parentElement.dataset.family) &&
    (!differ.checked || "differs" in row.dataset)
  );
}

function shownRows() {
  return rows.filter((row) => !row.hidden);
}

function applyFilters() {
  for (const row of rows) row.hidden = !matches(row);
  for (const family of grid.tBodies) {
    family.hidden = !family.querySelector("tr[data-row]:not([hidden])");
  }
  const count = shownRows().length;
  filters.elements.shown.value = `${count} of ${rows.length} rows`;
  document.getElementById("nothing").hidden = count > 0;
}

const MOVES = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

function moveInGrid(event) {
  const cell = event.target.closest("td");
  if (!cell || !(event.key in MOVES) || event.altKey || event.metaKey) return;
  event.preventDefault();
  const [down, right] = MOVES[event.key];
  const shown = shownRows();
  const row = shown[shown.indexOf(cell.parentElement) + down];
  row?.cells[cell.cellIndex + right]?.querySelector("a")?.focus();
}

grid.addEventListener("keydown", moveInGrid);
filters.addEventListener("input", applyFilters);
// The event comes before the fields are cleared.
filters.addEventListener("reset", () => setTimeout(applyFilters));
filters.elements.words.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" && event.key !== "ArrowDown") return;
  event.preventDefault();
  shownRows()[0]?.querySelector("a").focus();
});
document.addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target.matches("input[type=search]")) return;
  event.preventDefault();
  filters.elements.words.select();
});
// A browser restores the fields of a reloaded page before this event.
window.addEventListener("pageshow", applyFilters);
