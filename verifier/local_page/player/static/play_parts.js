// Puts in place what the server has drawn and written. It has escaped all that came from a file.
import { byId, makeShape } from "./elements.js";

const keys = {};
const written = new WeakMap();
const stacks = new Map();

// What is the same is left alone, which is quicker and keeps whatever has been typed into it.
function write(element, markup) {
  if (written.get(element) === markup) return;
  written.set(element, markup);
  element.innerHTML = markup;
}

function drawStacks(drawn) {
  for (const [place, group] of stacks) if (!(place in drawn)) write(group, "");
  for (const [place, markup] of Object.entries(drawn)) {
    if (!stacks.has(place)) stacks.set(place, byId("stacks").appendChild(makeShape("g")));
    write(stacks.get(place), markup);
  }
}

// `group` names what is replaced. With no drawing, its layers are emptied.
export function draw(group, drawing) {
  const layers = drawing?.layers ?? { [`${group}-under`]: "", [`${group}-over`]: "" };
  for (const [id, markup] of Object.entries(layers)) write(byId(id), markup);
  if (drawing?.stacks) drawStacks(drawing.stacks);
  keys[group] = drawing?.key;
  write(byId("key"), Object.values(Object.assign({}, ...Object.values(keys))).join(""));
}

// The keyboard stays where it was, and what was unfolded stays so.
export function fill(id, markup) {
  const panel = byId(id);
  const focused = panel.contains(document.activeElement) && document.activeElement.id;
  const open = [...panel.querySelectorAll("details[open][id]")].map((details) => details.id);
  write(panel, markup.trim());
  for (const details of open.map(byId).filter(Boolean)) details.open = true;
  if (focused) byId(focused)?.focus({ preventScroll: true });
}
