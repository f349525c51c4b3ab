// Shows the areas of the open panel on the map, and paints the one that is chosen.
import { editor } from "./editor.js";
import { byId, makeShape } from "./elements.js";

const COLOURS = 6;
let shown = [];
let targets = null; // the places in the scenario that are being painted
let whenStopped = () => {};

const sameAt = (one, other) => JSON.stringify(one) === JSON.stringify(other);
const hasFirst = (places) => targets !== null && places.some((at) => sameAt(at, targets[0]));
const painted = () => shown.find((area) => hasFirst(area.targets));

function labelOf(area, taken) {
  const centres = area.hexes.map((name) => editor.hexes.centre(name));
  const mean = [0, 1].map((axis) => centres.reduce((sum, point) => sum + point[axis], 0) / centres.length);
  const away = ([x, y]) => Math.hypot(x - mean[0], y - mean[1]);
  const [x, y] = centres.reduce((best, point) => (away(point) < away(best) ? point : best));
  const above = taken.filter((point) => Math.abs(point[0] - x) < 70 && Math.abs(point[1] - y) < 20).length;
  taken.push([x, y]);
  const lines = area.label
    .split(": ")
    .map((words, line) => makeShape("tspan", { x, y: y + 20 + 11 * line + 24 * above }, words));
  return makeShape("text", { class: `area-label area-${area.number % COLOURS}` }, ...lines);
}

function draw() {
  const active = painted();
  const areas = shown.map((area) => ({
    ...area,
    hexes: area.hexes.filter((name) => editor.hexes.has(name)),
  }));
  const drawn = areas.filter((area) => area.hexes.length);
  const stateOf = (area) => {
    if (!active) return "";
    return area.number === active.number ? "active" : "other";
  };
  const tint = (area) =>
    makeShape("path", {
      class: `area-tint area-${area.number % COLOURS} ${stateOf(area)}`,
      d: editor.hexes.outline(area.hexes),
    });
  const taken = [];
  editor.layer("areas").replaceChildren(...drawn.map(tint));
  editor
    .layer("area-labels")
    .replaceChildren(
      ...drawn.filter((area) => stateOf(area) !== "other").map((area) => labelOf(area, taken)),
    );
  for (const button of document.querySelectorAll("[data-paint]")) {
    const isActive = hasFirst(JSON.parse(button.dataset.paint));
    button.setAttribute("aria-pressed", isActive);
    const words = isActive ? "Done" : "Paint";
    if (button.textContent !== words) button.textContent = words;
  }
}

export function showAreas(areas) {
  shown = areas;
  if (targets && !painted()) stopPainting();
  else draw();
}

export const isPainting = () => targets !== null;

export function togglePainting(places, onStop) {
  if (hasFirst(places)) stopPainting();
  else startPainting(places, onStop);
}

// A stroke that begins inside the area takes hexes out of it.
function startPainting(places, onStop = () => editor.useTool(null)) {
  [targets, whenStopped] = [places, onStop];
  const done = (stroke) => {
    const hexes = [...stroke];
    return editor.edit("paint-area", { targets, hexes, erase: painted().hexes.includes(hexes[0]) });
  };
  const hint =
    "Click or drag over hexes, or draw a loop round them. Begin inside the area to take hexes out.";
  editor.useTool(editor.hexPainter({ hint, fillsLoops: true, done }));
  byId("map").scrollIntoView({ block: "nearest" }); // on a narrow screen it may be far above
  draw();
}

export function stopPainting() {
  if (!targets) return;
  targets = null;
  draw();
  whenStopped();
}
