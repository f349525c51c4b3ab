// Puts in place what the server has drawn and written. It has escaped all that came from a file.
import { byId } from "./elements.js";

const keys = {};

// `group` names what is replaced. With no drawing, its layers are emptied.
export function draw(group, drawing) {
  const layers = drawing?.layers ?? { [`${group}-under`]: "", [`${group}-over`]: "" };
  for (const [id, markup] of Object.entries(layers)) byId(id).innerHTML = markup;
  keys[group] = drawing?.key;
  byId("key").innerHTML = Object.values(Object.assign({}, ...Object.values(keys))).join("");
}

// The keyboard stays where it was, and what was unfolded stays so.
export function fill(id, markup) {
  const panel = byId(id);
  const focused = panel.contains(document.activeElement) && document.activeElement.id;
  const open = [...panel.querySelectorAll("details[open][id]")].map((details) => details.id);
  panel.innerHTML = markup.trim();
  for (const details of open.map(byId).filter(Boolean)) details.open = true;
  if (focused) byId(focused)?.focus({ preventScroll: true });
}

let last = Promise.resolve();
let waiting = 0;

// Each request builds on the answer to the one before, so they go one at a time.
export function inTurn(work) {
  waiting++;
  document.body.ariaBusy = "true";
  const done = last.then(work).finally(() => {
    if (--waiting === 0) document.body.ariaBusy = "false";
  });
  last = done.catch(() => {});
  return done.then((result) => result); // a promise of its own, so that a refusal is still shown
}
