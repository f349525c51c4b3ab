// The panel that holds one of the referee's tools at a time, and all that the tools share.
// A tool has a `name`, a `title` and a `body`; and may have `turns`, `onTap`, `onStep`, `onClose` and `reopening`.
// One that has the entry's evidence hidden, by `hideEvidence`, need not bring it back.
import { byId, make, makeShape, notify, printed } from "./elements.js";
import { HexGrid } from "./hexes.js";
import { ask, Refusal, sayIfSlow, watch } from "./server.js";

const KEPT = "review";
const AROUND = 90; // in the map's own units

export const button = (words, onclick, more = {}) =>
  make("button", { type: "button", onclick, ...more }, words);
export const hint = (...words) => make("p", { className: "hint" }, ...words);
export const row = (...children) => make("div", { className: "row" }, ...children);
export const field = (words, input) => make("label", { className: "field" }, words, input);

export const diceShown = (dice) =>
  dice.map((die, index) =>
    make("span", { className: index === 0 && dice.length === 2 ? "die coloured" : "die" }, String(die)),
  );

// Answers can overtake one another. The function that this makes gives undefined for any but the latest.
export function latestOnly(request) {
  let count = 0;
  return async (...values) => {
    const own = ++count;
    const answer = await request(...values).catch((error) =>
      own === count ? Promise.reject(error) : undefined,
    );
    return own === count ? answer : undefined;
  };
}

// A link may ask for one. That is taken out of the address, so that it does not come back at each reload.
function askedTool() {
  const address = new URL(location);
  if (address.searchParams.get("tool") !== "trust") return undefined;
  address.searchParams.delete("tool");
  history.replaceState(history.state, "", address);
  return { name: "trust" };
}

export class ToolPanel {
  tool = null;

  // `openers` has the function that opens each tool, by its name.
  constructor(viewer, data, openers) {
    Object.assign(this, { viewer, data, openers, grid: new HexGrid(data.centres), map: byId("map") });
    this.watcher = watch(data.path, data.version, () => this.onChangeOnDisk());
    this.pointed = this.map.appendChild(makeShape("g", { id: "pointed" }));
    this.map.addEventListener("tap", ({ detail }) => this.onTap(detail));
    document.addEventListener("step", () => this.tool?.onStep?.());
    byId("close-tool").onclick = () => this.close();
  }

  // The query is a list of pairs if a key comes several times.
  ask(route, query = {}) {
    const { path, version } = this.data;
    return ask(route, [...Object.entries({ path, version }), ...new URLSearchParams(query)]);
  }

  open(tool) {
    this.tool?.onClose?.();
    this.tool = tool;
    this.mark();
    this.hideEvidence(false);
    byId("tool").hidden = !tool;
    this.viewer.stackList.isEnabled = !tool?.onTap;
    document.body.classList.toggle("pointing", Boolean(tool?.onTap));
    for (const each of document.querySelectorAll("[data-tool]"))
      each.ariaPressed = String(each.dataset.tool === tool?.name);
    if (!tool) return;
    if (tool.onTap) this.viewer.stackList.close();
    byId("tool-title").textContent = tool.title;
    byId("tool-turns").replaceChildren(...(tool.turns ?? []));
    byId("tool-body").replaceChildren(...tool.body.flat().filter(Boolean));
    tool.onStep?.();
    byId("tool-title").focus({ preventScroll: true });
    document.querySelector("aside").scrollTop = 0;
    byId("tool-title").scrollIntoView({ block: "nearest" });
  }

  reopen(reopening) {
    return this.openers[reopening.name](this, reopening);
  }

  close() {
    const opener = document.querySelector("[data-tool][aria-pressed=true]");
    this.open(null);
    opener?.focus();
  }

  onTap({ point, element }) {
    const unit = element.closest("[data-unit]")?.dataset.unit;
    const hex = element.closest("[data-hex]")?.dataset.hex ?? this.grid.at(point);
    if (hex) this.tool?.onTap?.(hex, unit);
  }

  showEntry(entry) {
    this.viewer.show(this.viewer.stepOf.get(entry), true);
  }

  hideEvidence(isHidden) {
    this.map.classList.toggle("tracing", isHidden);
  }

  keepInView(hexes) {
    const centres = hexes.map((hex) => this.grid.centre(hex)).filter(Boolean);
    if (!centres.length) return;
    const [xs, ys] = [0, 1].map((axis) => centres.map((centre) => centre[axis]));
    const [left, top] = [Math.min(...xs) - AROUND, Math.min(...ys) - AROUND];
    this.viewer.camera.keepInView([
      left,
      top,
      Math.max(...xs) + AROUND - left,
      Math.max(...ys) + AROUND - top,
    ]);
  }

  hexOf(unit) {
    return this.map.querySelector(`.stack:has([data-unit="${CSS.escape(unit)}"])`)?.dataset.hex;
  }

  // As they stand at the entry in view.
  unitsIn(hex) {
    const counters = this.map.querySelectorAll(`.stack[data-hex="${CSS.escape(hex)}"] .counter`);
    return [...counters].map(({ dataset }) => ({
      id: dataset.unit,
      side: dataset.side,
      label: dataset.label,
      hex,
    }));
  }

  // Shows on the map what has been pointed at.
  mark({ hexes = [], units = [] } = {}) {
    const twice = (name, attributes) =>
      ["halo", "line"].map((look) => makeShape(name, { class: look, ...attributes }));
    const counters = [...this.map.querySelectorAll(".stack .counter")].filter(({ dataset }) =>
      units.includes(dataset.unit),
    );
    const square = { x: -22, y: -22, width: 44, height: 44, rx: 4 };
    this.pointed.replaceChildren(
      ...hexes
        .filter((hex) => this.grid.centre(hex))
        .flatMap((hex) => twice("path", { d: this.grid.outline(hex) })),
      ...counters.flatMap((counter) =>
        twice("rect", { ...square, transform: counter.getAttribute("transform") }),
      ),
    );
  }

  // Meanwhile the panel takes no clicks. A refusal is shown in it, and gives undefined.
  async change(route, fields, waiting) {
    const body = byId("tool-body");
    body.querySelector(".outcome")?.remove();
    const outcome = body.appendChild(make("div", { className: "outcome", role: "status" }, hint(waiting)));
    outcome.scrollIntoView({ block: "nearest" });
    const controls = [...byId("tools").querySelectorAll(":is(button, input, select, textarea):enabled")];
    for (const control of controls) control.disabled = true;
    try {
      return await this.watcher.change(route, fields);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      for (const control of controls) control.disabled = false;
      outcome.classList.add("refused");
      outcome.replaceChildren(make("b", {}, "That was not saved."), printed(error.lines));
      outcome.scrollIntoView({ block: "nearest" });
    }
  }

  onChangeOnDisk() {
    const notice = ["The game has changed on disk, and was checked again."];
    if (document.querySelector(".outcome.refused")) notice.push("What you last asked for was not saved.");
    const reopening = this.tool?.reopening?.();
    this.reload({ notice, reopening: reopening && { ...reopening, keepsEntry: true } });
  }

  // The address has the entry. The tool, and the part of the map in view, are kept beside it.
  reload({ notice, tone, reopening }) {
    const { x, y, scale } = this.viewer.camera;
    sessionStorage.setItem(
      KEPT,
      JSON.stringify({ path: this.data.path, notice, tone, reopening, view: [x, y, scale] }),
    );
    sayIfSlow();
    location.reload();
  }

  goTo(address, path, kept) {
    sessionStorage.setItem(KEPT, JSON.stringify({ path, ...kept }));
    sayIfSlow();
    location.assign(address);
  }

  // Gives what is needed to open the tool again, if there was one.
  restore() {
    const kept = JSON.parse(sessionStorage.getItem(KEPT));
    sessionStorage.removeItem(KEPT);
    if (kept?.path !== this.data.path) return askedTool();
    if (kept.view) this.viewer.camera.look(...kept.view);
    if (kept.notice) notify(kept.notice, kept.tone);
    byId("to-seal")?.scrollIntoView({ block: "center" });
    return kept.reopening;
  }
}
