// Keeps the panels as the server draws them, and sends the edits that their controls name.
import { editor } from "./editor.js";
import { byId } from "./elements.js";
import { inTurn } from "./server.js";

const isSame = (old, made) => old.nodeName === made.nodeName && old.dataset?.key === made.dataset?.key;
const KEPT_ATTRIBUTES = ["open", "data-current"]; // these are the user's doing

// Changes only what differs, so that the focus, half-typed text and a click in progress all survive.
export function redraw(element, markup) {
  const made = element.cloneNode(false);
  made.innerHTML = markup;
  matchChildren(element, made);
}

function matchChildren(old, made) {
  let next = old.firstChild;
  for (const child of [...made.childNodes]) {
    if (child.nodeType === Node.TEXT_NODE && next?.nodeType !== Node.TEXT_NODE) {
      old.insertBefore(child, next);
      continue;
    }
    let found = next;
    while (found && !isSame(found, child)) found = found.nextSibling;
    if (!found) {
      old.insertBefore(child, next);
      continue;
    }
    removeUpTo(next, found);
    next = found.nextSibling;
    match(found, child);
  }
  removeUpTo(next, null);
}

function removeUpTo(first, end) {
  for (let node = first, following; node !== end; node = following) {
    following = node.nextSibling;
    node.remove();
  }
}

function match(old, made) {
  if (old.nodeType === Node.TEXT_NODE) {
    if (old.data !== made.data) old.data = made.data;
    return;
  }
  if (old.isEqualNode(made)) return;
  const [written, isBeingTyped] = [
    old.defaultValue,
    old === document.activeElement && old.value !== old.defaultValue,
  ];
  for (const name of old.getAttributeNames()) {
    if (!made.hasAttribute(name) && !KEPT_ATTRIBUTES.includes(name)) old.removeAttribute(name);
  }
  for (const { name, value } of made.attributes) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  matchChildren(old, made);
  if (old.matches("select, [type=checkbox]") || (old.defaultValue !== written && !isBeingTyped)) {
    showAsWritten(old);
  }
}

function showAsWritten(control) {
  if (control.matches("select")) {
    control.selectedIndex = Math.max(
      0,
      [...control.options].findIndex((each) => each.defaultSelected),
    );
  } else if (control.matches("[type=checkbox]")) {
    control.checked = control.defaultChecked;
  } else if (control.value !== control.defaultValue) {
    const wasSelected =
      control === document.activeElement &&
      control.value &&
      control.selectionEnd - control.selectionStart === control.value.length;
    control.value = control.defaultValue;
    if (wasSelected) control.select();
  }
}

function textOf(control) {
  if (control.matches("fieldset")) return [...control.querySelectorAll(":checked")].map((box) => box.value);
  return control.matches("[type=checkbox]") ? String(control.checked) : control.value;
}

// The control then gets the event "edited", with what the edit gave.
export async function send(control, more = {}) {
  const done = await editor.edit(control.dataset.edit, { ...JSON.parse(control.dataset.with), ...more });
  await inTurn(() => {}); // until the forms that it changed are drawn
  if (done) control.dispatchEvent(new CustomEvent("edited", { bubbles: true, detail: done.result }));
}

export function sendEditsOf(panel) {
  panel.addEventListener("change", async ({ target }) => {
    const control = target.closest("[data-edit]");
    if (!control || !target.reportValidity()) return;
    const typed = target.value;
    await send(control, { text: textOf(control) });
    // It may have been refused, or spelt in another way.
    if (target.value === typed) showAsWritten(target);
  });
  // What is still being typed can be saved. With nothing being typed, Ctrl+Z is the editor's own.
  panel.addEventListener("input", ({ target }) => {
    if (target.dataset.edit) byId("save").disabled = false;
  });
  panel.addEventListener("keydown", (event) => {
    const { target, key } = event;
    if (!(event.ctrlKey || event.metaKey) || key !== "z" || !target.matches("[type=text], [type=number]")) {
      return;
    }
    if (!target.dataset.edit || target.value !== target.defaultValue) return;
    event.preventDefault();
    byId("undo").click();
  });
  panel.addEventListener("click", ({ target }) => {
    const button = target.closest("button[data-edit]");
    if (button) send(button);
  });
}

export const isWithin = (at, outer) => outer.every((step, index) => at[index] === step);

// Brings into view the innermost field or box for a place in the scenario.
export function reveal(panel, at) {
  const around = [...panel.querySelectorAll("[data-at]")].filter((each) =>
    isWithin(at, JSON.parse(each.dataset.at)),
  );
  const found = around.at(-1);
  if (!found) return false;
  found.closest("details")?.setAttribute("open", "");
  found.scrollIntoView({ block: "center" });
  (found.matches("input") ? found : found.querySelector("input, select, textarea"))?.focus({
    preventScroll: true,
  });
  return true;
}
