// Moves about a table's cells as in a spreadsheet, fills them by clicks, and pastes into them.
import { editor } from "./editor.js";

const STEPS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
const placeOf = (cell) => cell.dataset.cell.split(" ").map(Number);
const boxOf = (element) => element.closest("[role=group]");
const cellAt = (box, row, column) => box.querySelector(`[data-cell="${row} ${column}"]`);

// Down its column, and then to the top of the next.
function following(cell) {
  const [box, [row, column]] = [boxOf(cell), placeOf(cell)];
  return cellAt(box, row + 1, column) ?? cellAt(box, 0, column + 1);
}

function goalOf(cell, key) {
  if (key === "Enter") return following(cell);
  const [[row, column], [down, across]] = [placeOf(cell), STEPS[key]];
  const { selectionStart: start, selectionEnd: end, value } = cell;
  const leaves = !across || end - start === value.length || (across < 0 ? end === 0 : start === value.length);
  return leaves ? cellAt(boxOf(cell), row + down, column + across) : null;
}

function makeCurrent(cell) {
  boxOf(cell).querySelector("[data-current]")?.removeAttribute("data-current");
  cell.setAttribute("data-current", "");
}

export function editTables(panel) {
  panel.addEventListener("focusin", ({ target }) => {
    if (!target.dataset.cell) return;
    makeCurrent(target);
    target.select();
  });
  panel.addEventListener("keydown", (event) => {
    const { target, key } = event;
    const goal = target.dataset.cell && (key === "Enter" || key in STEPS) && goalOf(target, key);
    if (!goal) return;
    event.preventDefault();
    goal.focus();
  });
  panel.addEventListener("paste", async (event) => {
    const [cell, text] = [event.target, event.clipboardData.getData("text/plain")];
    if (!cell.dataset.cell || !/[\t\n]/.test(text.trim())) return;
    event.preventDefault();
    cell.value = cell.defaultValue;
    await editor.edit("paste-cells", { ...JSON.parse(cell.dataset.with), text });
  });
  // The focus stays on the button, so that a phone's keyboard does not come up.
  panel.addEventListener("click", ({ target }) => {
    if (!target.dataset.result) return;
    const box = boxOf(target);
    const cell =
      box.querySelector("tbody [data-current]") ?? box.querySelector("tbody .blank") ?? cellAt(box, 0, 0);
    cell.value = target.dataset.result;
    cell.dispatchEvent(new Event("change", { bubbles: true }));
    makeCurrent(following(cell) ?? cell);
  });
}
