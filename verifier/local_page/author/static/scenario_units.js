// Picks, places, selects, moves, copies and removes units.
import { editor } from "./editor.js";
import { byId, makeShape } from "./elements.js";
import { isPainting, stopPainting, togglePainting } from "./scenario_areas.js";
import { redraw, reveal } from "./scenario_forms.js";
import { ask, inTurn } from "./server.js";

const [panel, adding, selectedBox] = ["units", "adding-units", "selected-units"].map(byId);
const REACH = 26; // from the middle of a counter at full size
const state = {
  side: "",
  values: {}, // what the fields for a new unit hold
  picked: null, // the counter in hand, as the JSON of its values
  selected: [],
  carrying: null, // "move" or "copy", while the selected units wait for their hex
  isOpen: false,
};
let units = []; // each one's id and side, and the worst of its findings

const counterElements = () =>
  [...editor.layer("units").children].flatMap((stack) => {
    const indexes = stack.dataset.units.split(" ").map(Number);
    return [...stack.querySelectorAll(".counter")].map((element, order) => ({
      element,
      index: indexes[order],
      hex: stack.dataset.hex,
    }));
  });

function counterAt(spot) {
  const away = ({ element }) => {
    const { e: x, f: y } = element.transform.baseVal.getItem(0).matrix;
    return Math.max(Math.abs(x - spot.x), Math.abs(y - spot.y));
  };
  const near = counterElements().filter((each) => each.hex === spot.hex && away(each) < REACH);
  return near.sort((one, other) => away(one) - away(other))[0];
}

function markCounters() {
  const marks = counterElements().flatMap(({ element, index }) => {
    const transform = element.getAttribute("transform");
    const ring = makeShape("rect", {
      class: "selected-ring",
      x: -23,
      y: -23,
      width: 46,
      height: 46,
      rx: 5,
      transform,
    });
    const sign = makeShape(
      "g",
      { class: `unit-sign ${units[index].severity}`, transform },
      makeShape("circle", { cx: 18, cy: -18, r: 8 }),
      makeShape("text", { x: 18, y: -13.5 }, "!"),
    );
    return [state.selected.includes(index) && ring, units[index].severity && sign].filter(Boolean);
  });
  editor.layer("unit-marks").replaceChildren(...marks);
}

function showState() {
  const { picked, selected, carrying } = state;
  [adding.hidden, selectedBox.hidden] = [selected.length > 0, !selected.length];
  const press = (query, isPressed) =>
    panel
      .querySelectorAll(query)
      .forEach((each) => each.setAttribute("aria-pressed", isPressed(each.dataset)));
  press("[data-pick]", (data) => data.pick === picked);
  press("[data-index]", (data) => selected.includes(Number(data.index)));
  press("[data-do=move], [data-do=copy]", (data) => data.do === carrying);
  adding.classList.toggle("in-hand", picked !== null);
  selectedBox.classList.toggle("in-hand", carrying !== null);
  const sides = picked !== null ? [state.side] : selected.map((index) => units[index].side);
  for (const button of panel.querySelectorAll("[data-where][data-side]")) {
    button.hidden = !sides.length || sides.some((side) => side !== button.dataset.side);
  }
  search();
  markCounters();
}

function search() {
  const plain = (text) => text.toLowerCase().replace(/[^\p{L}\p{N} ]/gu, "");
  const wanted = plain(byId("counter-search")?.value ?? "").split(" ");
  const buttons = [...adding.querySelectorAll("[data-words]")];
  const having = (wordsOf) =>
    buttons.filter((button) => wanted.every((word) => plain(wordsOf(button)).includes(word)));
  // A group's heading counts only if no name fits, since it may name several kinds.
  const byName = having((button) => button.dataset.words);
  const found = byName.length
    ? byName
    : having((button) => `${button.dataset.words} ${button.closest("[data-group]").dataset.group}`);
  for (const button of buttons) button.hidden = !found.includes(button);
}

function loadForms() {
  return inTurn(async () => {
    const { path } = editor.view;
    if (state.selected.length) {
      redraw(
        selectedBox,
        (await ask("scenario-selected", { path, indexes: state.selected.join(" ") })).markup,
      );
    } else {
      const { side } = state;
      const values = Object.entries(state.values).map(([key, value]) => [`value-${key}`, value]);
      const form = await ask("scenario-adding", { path, side, ...Object.fromEntries(values) });
      if (state.side === side) state.side = form.side; // it may have been renamed
      state.values = { ...form.values, ...state.values };
      redraw(adding, form.markup);
    }
    showState();
  });
}

function change(changes) {
  Object.assign(state, changes);
  stopPainting();
  chooseTool();
  showState();
}

function select(indexes) {
  change({ selected: indexes, picked: null, carrying: null });
  if (indexes.length && state.isOpen) byId("panels").scrollTop = 0; // their form is at the top
  return loadForms();
}

function toggleOrSelect(index, event) {
  const { selected } = state;
  if (!(event.shiftKey || event.ctrlKey || event.metaKey)) return select([index]);
  return select(selected.includes(index) ? selected.filter((each) => each !== index) : [...selected, index]);
}

// `where` is a hex, a group in the tray or a new one. A new group goes straight on to have its area painted.
async function putAt(where) {
  const { side, picked, selected, carrying } = state;
  const done = await (picked !== null
    ? editor.edit("place-unit", { side, values: { ...state.values, ...JSON.parse(picked) }, where })
    : editor.edit(`${carrying ?? "move"}-units`, { indexes: selected, where }));
  if (!done) return;
  if (picked === null && carrying !== "copy") await select(done.result);
  if (!where.new) return;
  const first = panel.querySelector(`[data-index="${done.result[0]}"]`).closest("[role=group]");
  first.scrollIntoView({ block: "nearest" });
  first.querySelector("[data-paint]").click();
}

function selectingTool() {
  let grabbed = null;
  const clear = () => {
    grabbed = null;
    editor.layer("unit-drag").replaceChildren();
  };
  const dragged = () => (state.selected.includes(grabbed.index) ? state.selected : [grabbed.index]);
  return {
    hint: "Click a unit to change it, or drag it to another hex. Shift and click selects several.",
    grabs: (spot) => Boolean(counterAt(spot)),
    tap: () => select([]),
    start(spot) {
      const counter = counterAt(spot);
      grabbed = counter && { ...counter, x: spot.x, y: spot.y };
    },
    move(spot) {
      if (!grabbed) return;
      const ghost = makeShape(
        "g",
        { opacity: 0.75, transform: `translate(${spot.x - grabbed.x} ${spot.y - grabbed.y})` },
        grabbed.element.cloneNode(true),
      );
      const goal = makeShape("path", {
        class: "drop-hex",
        d: editor.hexes.outline(spot.hex ? [spot.hex] : []),
      });
      editor.layer("unit-drag").replaceChildren(goal, ghost);
    },
    async end(spot) {
      if (!grabbed) return select([]);
      const [{ index, hex }, indexes] = [grabbed, dragged()];
      clear();
      if (spot.hex === hex) return toggleOrSelect(index, spot.event);
      if (spot.hex && (await editor.edit("move-units", { indexes, where: { hex: spot.hex } }))) {
        await select(indexes);
      }
    },
    cancel: clear,
  };
}

function chooseTool() {
  if (!state.isOpen) return;
  const tap = (spot) => {
    if (spot.hex) putAt({ hex: spot.hex });
  };
  if (state.picked !== null) {
    editor.useTool({
      hint: "Click a hex for each unit like this. Press Esc or Done when you have finished.",
      tap,
    });
  } else if (state.carrying === "copy") {
    editor.useTool({ hint: "Click a hex for each copy. Press Esc or Done when you have finished.", tap });
  } else if (state.carrying) {
    editor.useTool({ hint: "Click the hex to move to.", tap });
  } else {
    editor.useTool(selectingTool());
  }
}

async function removeSelected() {
  const indexes = state.selected;
  select([]);
  await editor.edit("remove-units", { indexes });
}

async function confirmSelected() {
  const done = await editor.edit("confirm-units", { indexes: state.selected });
  if (!done) return;
  await select(done.result);
  const next = counterElements().find(({ index }) => index === done.result[0]);
  if (next) editor.camera.keepInView(editor.hexes.boxRound([next.hex]));
}

const ACTIONS = {
  confirm: confirmSelected,
  stop: () => change({ picked: null, carrying: null }),
  deselect: () => select([]),
  select: (data) => select(JSON.parse(data.indexes)),
  move: () => change({ carrying: state.carrying === "move" ? null : "move" }),
  copy: () => change({ carrying: state.carrying === "copy" ? null : "copy" }),
  remove: removeSelected,
};

panel.addEventListener("click", async (event) => {
  const data = event.target.closest("button")?.dataset ?? {};
  if (data.do) {
    ACTIONS[data.do](data);
  } else if (data.where) {
    putAt(JSON.parse(data.where));
  } else if (data.pick) {
    change({ picked: data.pick });
  } else if (data.paint) {
    togglePainting(JSON.parse(data.paint), chooseTool);
  } else if (data.pickSide) {
    change({ side: data.pickSide, picked: state.picked === "{}" ? state.picked : null });
    loadForms();
  } else if (data.index) {
    await toggleOrSelect(Number(data.index), event);
    if (state.selected.length === 1) selectedBox.scrollIntoView({ block: "nearest" });
  }
});

adding.addEventListener("input", ({ target }) => {
  if (!target.name) return search();
  state.values[target.name] = target.type === "checkbox" ? String(target.checked) : target.value;
  loadForms();
});

addEventListener("keydown", (event) => {
  if (!state.isOpen || event.target.closest("dialog")) return;
  if (event.key === "Escape" && !isPainting()) {
    if (state.picked !== null || state.carrying) ACTIONS.stop();
    else select([]);
  }
  const isTyping = event.target.closest("input, textarea, select");
  if (["Delete", "Backspace"].includes(event.key) && state.selected.length && !isTyping) removeSelected();
});

export function openUnits(isOpen) {
  state.isOpen = isOpen;
  change({ picked: null, carrying: null });
}

// An undo can renumber the units, so then a selection is found again by its ids.
export function showUnits(part) {
  const before = units;
  units = part.units;
  if (before.length !== units.length) {
    const found = state.selected.map((index) =>
      units[index]?.id === before[index].id ? index : units.findIndex((unit) => unit.id === before[index].id),
    );
    state.selected = found.filter((index) => index >= 0);
    if (state.carrying && !state.selected.length) change({ carrying: null });
  }
  editor.layer("units").innerHTML = part.counters;
  showState();
  if (part.is_editable) loadForms();
}

export async function revealUnit(at) {
  if (at[1] < units.length) await select([at[1]]);
  if (!reveal(panel, at)) selectedBox.scrollIntoView({ block: "nearest" });
}
