// The editor's shell. The server holds the value and its history; this sends named edits, and shows the view
// that comes back.
import { byId, makeShape, notify } from "./elements.js";
import { confirmDrop, offerCopy, offerDownloads, offerToDrop, showFileState } from "./file_state.js";
import { EditorGrid } from "./editor_grid.js";
import { ToolPointer } from "./pointer.js";
import { showProblems } from "./problems.js";
import { Refusal, ask, inTurn, keepLooking, link, post } from "./server.js";
import { followCamera } from "./sheets.js";
import { StrokeSheet } from "./stroke_sheet.js";
import { enclosedBy } from "./strokes.js";
import { Tabs } from "./tabs.js";

const { path } = document.body.dataset;
const LARGE_MAP = 600; // hexes
const NO_TOOL = "Drag to move the map.";

class Editor {
  view = null;
  hexes = new EditorGrid();
  #listeners = [];
  #tabListeners = [];
  #findingListeners = [];
  #shown = new Map(); // each part of the view, as text
  #layers = new Map();
  #drawn = []; // the terrain: [markup, element]
  #waiting = 0;

  constructor() {
    const map = byId("map");
    this.camera = new Camera(map);
    this.pointer = new ToolPointer(this);
    this.strokes = new StrokeSheet(byId("stroke-sheet"), map);
    this.tabs = new Tabs((old, id) => this.#onTabChange(old, id));
    followCamera(this.camera, () => this.hexes.grid.centres.size > LARGE_MAP);
    byId("undo").onclick = () => this.#send("edit-undo");
    byId("redo").onclick = () => this.#send("edit-redo");
    byId("save").onclick = () => this.save();
    byId("reload").onclick = () => {
      if (!this.view.unsaved.length || confirmDrop()) this.#send("edit-reload");
    };
    byId("save-copy").onclick = () => this.#saveCopy();
    addEventListener("keydown", (event) => this.#onKey(event));
    addEventListener("beforeunload", (event) => {
      if (!this.isLeaving && (this.#waiting || this.view?.unsaved.length)) event.preventDefault();
    });
  }

  async start() {
    this.#show((await ask("edit-view", { path })).view);
    this.tabs.openFirst();
    if (this.view.unsaved.length) offerToDrop(() => this.#send("edit-reload"));
    document.body.classList.add("ready");
    await keepLooking(() => this.#followDisk()).finally(() => offerDownloads(this.view.unsaved_texts));
  }

  on(part, listener) {
    this.#listeners.push([part, listener]);
    if (this.view) listener(this.view[part], this.view);
  }

  onTab(id, listener) {
    this.#tabListeners.push([id, listener]);
    if (this.tabs.current === id) listener(true);
  }

  onFinding(listener) {
    this.#findingListeners.push(listener);
  }

  openTab(id) {
    this.tabs.open(id);
  }

  useTool(tool) {
    this.pointer.use(tool);
    this.say(tool?.hint ?? NO_TOOL);
  }

  say(words) {
    byId("tool-hint").textContent = words;
  }

  layer(name) {
    if (!this.#layers.has(name)) {
      this.#layers.set(name, byId("layers").appendChild(makeShape("g", { "data-layer": name })));
    }
    return this.#layers.get(name);
  }

  showHexes(names) {
    const known = names.filter((name) => this.hexes.centre(name));
    if (!known.length) return;
    this.camera.closeIn(this.hexes.boxRound(known));
    byId("map").scrollIntoView({ block: "nearest" });
  }

  // Gives { result }, or null if it is refused. With `findings`, it is dropped unless those are still the
  // ones shown.
  edit(name, values = {}, { step = "", findings } = {}) {
    const isStale = () => findings && JSON.stringify(findings) !== this.#shown.get("findings");
    return this.#send("edit-apply", { name, arguments: values, step }, isStale);
  }

  hexPainter({ hint, colour, takesOmitted = false, fillsLoops = false, done }) {
    let names, shape, trail;
    const add = ({ x, y, hex }) => {
      trail.push([x, y]);
      const name = takesOmitted ? this.hexes.atOrOmitted(x, y) : hex;
      if (!name || names.has(name)) return;
      names.add(name);
      shape.update({ x, y });
    };
    const start = (spot) => {
      const own = (names = new Set());
      trail = [];
      shape = this.strokes.add({ colour, data: () => this.hexes.outline(own) });
      add(spot);
    };
    const end = async (spot) => {
      const own = shape;
      for (const name of fillsLoops ? enclosedBy(trail, this.hexes) : []) {
        if (takesOmitted || this.hexes.has(name)) names.add(name);
      }
      try {
        if (names.size) await done([...names], spot);
      } finally {
        own.remove();
      }
    };
    return { hint, isStroke: true, start, move: add, end, cancel: () => shape.remove() };
  }

  // Gives whether all is saved.
  async save() {
    const field = document.activeElement;
    if (field?.matches("input, textarea")) {
      field.blur(); // what is being typed counts
      field.focus();
    }
    const answer = await this.#send("edit-save");
    if (!answer) return false;
    if (answer.cannot_write) {
      offerCopy(answer.cannot_write, () => this.#saveCopy());
    } else if (!answer.is_saved) {
      notify(
        "Nothing was saved, so as not to run over the other change. Choose at the top of the page.",
        "refusal",
      );
    } else if (answer.told.length) {
      notify(["Saved.", ...answer.told], "lasting");
    } else if (this.view.finding_count.errors) {
      notify("Saved, with its errors. No game can start until they are mended.");
    }
    return answer.is_saved;
  }

  async #saveCopy() {
    const answer = await this.#send("edit-save-copy");
    if (!answer) return;
    this.isLeaving = true;
    location.assign(link("edit", { path: answer.copy }));
  }

  #send(route, fields = {}, isStale = () => false) {
    this.#countWaiting(1);
    return inTurn(async () => {
      try {
        if (isStale()) return null;
        const answer = await post(route, { path, revision: this.view.revision, ...fields });
        if (answer.view) this.#show(answer.view);
        return answer;
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        notify(error.lines, "refusal");
        return null;
      } finally {
        this.#countWaiting(-1);
      }
    });
  }

  #countWaiting(more) {
    this.#waiting += more;
    byId("saved-state").setAttribute("aria-busy", this.#waiting > 0);
  }

  #followDisk() {
    return inTurn(async () => {
      const state = await ask("edit-state", { path });
      const isSame = state.revision === this.view.revision;
      if (isSame && String(state.changed_elsewhere) === String(this.view.changed_elsewhere)) return;
      this.#show((await ask("edit-view", { path })).view);
      if (!isSame) notify("This was changed elsewhere, and is now shown as it stands.");
    });
  }

  #show(view) {
    this.view = view;
    const changed = new Set();
    for (const [part, value] of Object.entries(view)) {
      const text = JSON.stringify(value);
      if (this.#shown.get(part) !== text) changed.add(part);
      this.#shown.set(part, text);
    }
    if (changed.has("artwork")) {
      // So that the dark colours outrank it.
      byId("artwork-style").textContent = `@layer { ${view.artwork.style} }`;
      byId("artwork-symbols").innerHTML = view.artwork.symbols;
    }
    if (changed.has("hexes")) this.#showGrid(view.hexes);
    if (changed.has("terrain")) this.#showTerrain(view.terrain);
    if (["findings", "finding_count", "hexes"].some((part) => changed.has(part))) {
      showProblems(this, (finding) => this.#goToFinding(finding));
    }
    showFileState(view);
    for (const [part, listener] of this.#listeners) if (changed.has(part)) listener(view[part], view);
  }

  #showGrid(hexes) {
    this.hexes = new EditorGrid(hexes ?? undefined);
    byId("no-map").hidden = Boolean(hexes);
    byId("omitted").setAttribute("d", this.hexes.outline(this.hexes.omitted));
    byId("ground").setAttribute(
      "d",
      this.hexes.outline([...this.hexes.grid.centres.keys()].filter((name) => this.hexes.has(name))),
    );
    if (hexes) this.camera.setBounds(hexes.bounds);
  }

  // Only the parts that differ are replaced: a full map takes seconds to lay out anew. They come ready-made
  // and escaped.
  #showTerrain(parts) {
    const [terrain, wanted, kept] = [byId("terrain"), new Set(parts), new Map()];
    for (const [markup, element] of this.#drawn) {
      if (wanted.has(markup)) kept.set(markup, element);
      else element.remove();
    }
    const fresh = [...wanted].filter((markup) => !kept.has(markup));
    const made = Object.assign(makeShape("g"), { innerHTML: fresh.join("") });
    [...made.children].forEach((element, index) => kept.set(fresh[index], element));
    this.#drawn = [...wanted].map((markup) => [markup, kept.get(markup)]);
    let next = terrain.firstChild;
    for (const [, element] of this.#drawn) {
      if (element === next) next = next.nextSibling;
      else terrain.insertBefore(element, next);
    }
  }

  #goToFinding(finding) {
    if (finding.document === "map") {
      this.openTab(["grid", "omit", "boards"].includes(finding.at[0]) ? "map-size" : "map-draw");
    }
    for (const listener of this.#findingListeners) listener(finding);
    this.showHexes([...finding.hexes, ...finding.hexsides.flat()]);
  }

  #onTabChange(old, id) {
    this.useTool(null);
    for (const [tab, listener] of this.#tabListeners) if (tab === old) listener(false);
    for (const [tab, listener] of this.#tabListeners) if (tab === id) listener(true);
  }

  #onKey(event) {
    if (
      !(event.ctrlKey || event.metaKey) ||
      event.altKey ||
      !this.view ||
      document.querySelector("dialog:modal")
    ) {
      return;
    }
    // On a keyboard of another alphabet, the keys go by their places.
    const key = /^[a-z]$/i.test(event.key)
      ? event.key.toLowerCase()
      : event.code.replace("Key", "").toLowerCase();
    const isTyping = event.target.matches(
      "textarea, input:not([type=range], [type=checkbox], [type=radio], [type=file])",
    );
    if (key === "s") this.save();
    else if (isTyping || !["y", "z"].includes(key)) return;
    else if (this.pointer.drag) this.pointer.cancel();
    else this.#send(key === "y" || event.shiftKey ? "edit-redo" : "edit-undo");
    event.preventDefault();
  }
}

export const editor = new Editor();
editor.start();
