// The form for a new map, with its preview.
import { byId, make } from "./elements.js";
import { fitToNumbering, gridIn, showGrid } from "./grid_form.js";
import { Refusal, ask, link, post } from "./server.js";

const form = byId("new-map");
const { title, rules, module, board } = form.elements;
const camera = new Camera(byId("preview"));
let isGridTyped = false;
let latest = 0;
let drawn;

const fields = () => ({
  title: title.value,
  rules: rules.value,
  module: module.value,
  board: board.value,
  ...gridIn(form),
});

// Only the answer to the latest question is shown.
async function showPreview(prepare = () => {}) {
  const own = ++latest;
  let answer;
  try {
    await prepare();
    answer = await post("new-map-preview", fields());
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    answer = { refusal: error.message };
  }
  if (own !== latest) return;
  const { refusal, drawing = "", bounds, extent, path, mapping, renamed } = answer;
  if (drawing !== drawn) byId("preview").innerHTML = drawn = drawing; // ready-made and escaped
  byId("extent").className = refusal ? "finding error" : "";
  byId("extent").textContent =
    refusal ?? `${extent.count.toLocaleString("en")} hexes, from ${extent.first} to ${extent.last}`;
  byId("file-words").textContent =
    path && title.value.trim() ? `It will be saved in the folder as ${path}.` : "";
  if (mapping) {
    byId("extent").append(
      `. A map cannot name its hexes as this module does, so its ${renamed[0]} is ${renamed[1]} here. `,
    );
    byId("extent").append(
      "A mapping file, saved beside the map, says which is which: choose it when you check VASSAL logs.",
    );
  }
  if (bounds) camera.setBounds(bounds);
}

async function listBoards() {
  byId("own-grid").hidden = byId("own-grid").disabled = Boolean(module.value);
  byId("board-field").hidden = true;
  board.replaceChildren();
  if (!module.value) return;
  const boards = (await ask("edit-boards", { module: module.value })).boards.filter((each) => each.has_hexes);
  if (!boards.length) {
    throw new Refusal([
      `${module.value} has no board with a hex grid. ` +
        "Give the hexes yourself; you can still trace its picture.",
    ]);
  }
  board.replaceChildren(...boards.map(({ name }) => make("option", { value: name }, name)));
  byId("board-field").hidden = boards.length < 2;
}

function suggestGrid() {
  if (!isGridTyped) showGrid(form, rules.selectedOptions[0].dataset);
}

form.oninput = ({ target }) => {
  isGridTyped ||= byId("own-grid").contains(target);
  if (target === rules) suggestGrid();
  fitToNumbering(form);
  showPreview(target === module ? listBoards : undefined);
};

form.onsubmit = async (event) => {
  event.preventDefault();
  byId("make").disabled = true;
  try {
    location.replace(link("edit", await post("new-map-make", fields())));
  } catch (error) {
    byId("make").disabled = false;
    throw error;
  }
};

suggestGrid();
showPreview(listBoards);
