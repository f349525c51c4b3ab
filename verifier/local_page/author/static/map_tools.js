// The tabs of a map: its palette, its size and its title.
import { editor } from "./editor.js";
import { byId, make, makeShape, notify } from "./elements.js";
import { fitToNumbering, gridIn, showGrid } from "./grid_form.js";
import { eraser, lineTool, spanTool } from "./line_tools.js";

const BARE = "#fffdf2";
const LOOPS = "A loop takes all that is inside it.";

const capitalised = (words) => words[0].toUpperCase() + words.slice(1);
const sign = (text, className = "") =>
  make("span", { className: `sign ${className}`, "aria-hidden": "true" }, text);

// A second press puts the tool down, so that a drag moves the map again.
function toolButton(words, picture, tool) {
  const button = make("button", { "aria-pressed": "false" }, picture, words);
  const { putDown } = tool;
  tool.putDown = () => {
    button.ariaPressed = "false";
    putDown?.();
  };
  button.onclick = () => {
    if (editor.pointer.tool === tool) return editor.useTool(null);
    editor.useTool(tool);
    button.ariaPressed = "true";
    tool.pickUp?.();
  };
  return button;
}

function paletteButton(item, tool) {
  const swatch = Object.assign(make("span"), { innerHTML: item.swatch }).firstChild; // ready-made and escaped
  return toolButton(capitalised(item.words), swatch, tool);
}

// A loop of terrain is not filled: that would hide whatever a scan has inside it.
function painter(edit, kind, hint, colour) {
  const fillsLoops = edit === "paint-level";
  return editor.hexPainter({
    hint: fillsLoops ? `${hint} ${LOOPS}` : hint,
    colour,
    fillsLoops,
    done: (hexes) => editor.edit(edit, { kind, hexes }),
  });
}

function paintButtons(items, edit, bareWords) {
  if (!items.length) return [];
  const painting = (item) =>
    painter(edit, item.kind, `Click or drag over hexes to paint them: ${item.words}.`, item.colour);
  const baring = painter(edit, null, `Click or drag over hexes to make them ${bareWords} again.`, BARE);
  return [
    ...items.map((item) => paletteButton(item, painting(item))),
    toolButton(capitalised(bareWords), sign("", "bare"), baring),
  ];
}

const grouping = {
  ...editor.hexPainter({
    hint:
      "Each outline is one building. Drag over hexes to make them one; " +
      "click on a hex to make it stand alone.",
    done: (hexes) => editor.edit("group-building", { hexes }),
  }),
  pickUp: showBuildings,
  putDown: showBuildings,
};

function showBuildings() {
  const outline = (names) =>
    names
      .flatMap((name) => editor.hexes.sidesOf(name).filter(({ beyond }) => !names.includes(beyond)))
      .map(({ ends }) => `M${ends.join(" ")}`);
  const wholes = editor.pointer.tool?.start === grouping.start ? editor.view.buildings : [];
  editor
    .layer("buildings")
    .replaceChildren(makeShape("path", { class: "building-outline", d: wholes.flatMap(outline).join("") }));
}

let namedHex = null;

function askForName(hex) {
  setName();
  namedHex = hex;
  byId("place-form").hidden = !hex;
  editor
    .layer("naming")
    .replaceChildren(
      ...(hex ? [makeShape("path", { class: "tint subject", d: editor.hexes.outline([hex]) })] : []),
    );
  if (!hex) return;
  byId("place-hex").textContent = hex;
  byId("place-name").value = editor.view.places[hex] ?? "";
  byId("place-name").focus();
  byId("place-name").select();
}

function setName() {
  const name = byId("place-name").value;
  if (namedHex && name !== (editor.view.places[namedHex] ?? "")) {
    editor.edit("name-place", { place: namedHex, name });
  }
}

const naming = {
  hint: "Click on a hex, and type its name. To remove a name, empty it.",
  tap: ({ hex }) => askForName(hex),
  putDown: () => askForName(null),
};

byId("place-name").onchange = setName;
byId("place-form").onsubmit = (event) => {
  event.preventDefault();
  askForName(null);
  byId("map").focus({ preventScroll: true });
};

function showPlaces() {
  const labels = Object.entries(editor.view.places).map(([hex, name]) => {
    const [x, y] = editor.hexes.centre(hex);
    return makeShape("text", { class: "place-name", x, y: y + 30 }, name);
  });
  editor.layer("places").replaceChildren(...labels);
}

let paletteShown;

function showPalette() {
  const { map, palette } = editor.view;
  const items = map && !map.boards ? palette : [];
  if (paletteShown === JSON.stringify([items, !map])) return;
  paletteShown = JSON.stringify([items, !map]);
  if (editor.tabs.current === "map-draw") editor.useTool(null);
  const having = (...uses) => items.filter(({ use }) => uses.includes(use));
  const lines = having("along", "across", "span").map((item) =>
    paletteButton(item, (item.use === "span" ? spanTool : lineTool)(item)),
  );
  const hasBuildings = items.some((item) => item.is_building);
  const groups = {
    Terrain: paintButtons(having("terrain"), "paint-terrain", "clear"),
    Height: paintButtons(having("level"), "paint-level", "level ground"),
    Lines: lines.length ? [...lines, toolButton("Erase lines", sign("⌫"), eraser())] : [],
    Places: [
      hasBuildings && toolButton("Group buildings", sign("⌂"), { ...grouping }),
      map && toolButton("Name a place", sign("Aa"), { ...naming }),
    ],
  };
  const filled = Object.entries(groups).filter(([, buttons]) => buttons.some(Boolean));
  byId("palettes").replaceChildren(
    ...filled.flatMap(([title, buttons]) => [
      make("h3", {}, title),
      make("div", { className: "palette" }, buttons),
    ]),
  );
}

function shapeButton(words, picture, isOmitted, hint) {
  const done = (hexes) => editor.edit("omit-hexes", { hexes, is_omitted: isOmitted });
  return toolButton(
    words,
    picture,
    editor.hexPainter({
      hint: `${hint} ${LOOPS}`,
      takesOmitted: true,
      fillsLoops: true,
      colour: isOmitted ? "#777" : BARE,
      done,
    }),
  );
}

byId("shape-tools").append(
  shapeButton(
    "Leave hexes out",
    sign("✕"),
    true,
    "Click or drag over the hexes that are not part of the map.",
  ),
  shapeButton("Put hexes back", sign("", "bare"), false, "Click or drag over dotted hexes to put them back."),
);

const gridForm = byId("grid-form");
gridForm.oninput = () => fitToNumbering(gridForm);
gridForm.onsubmit = async (event) => {
  event.preventDefault();
  const done = await editor.edit("set-grid", gridIn(gridForm));
  if (done?.result) notify(done.result, "lasting");
  if (!done) showGrid(gridForm, editor.view.map.grid);
};

const textFields = { title: byId("map-title"), note: byId("map-note") };
for (const [key, field] of Object.entries(textFields)) {
  const place = { document: "map", at: [key] };
  field.oninput = () => {
    if (field.value) editor.edit("set", { ...place, value: field.value }, { step: field.id });
    else editor.edit("remove", place, { step: field.id });
  };
}
byId("map-game")?.addEventListener("change", ({ target }) =>
  editor.edit("set", { document: "map", at: ["x-rules"], value: target.value }),
);

// A scenario is made from the file, and not from what is on the screen.
byId("to-scenario")?.addEventListener("click", async (event) => {
  event.preventDefault();
  if (await editor.save()) location.assign(event.target.href);
});

function showMap(map) {
  showPalette();
  byId("of-boards").hidden = !map?.boards;
  byId("board-names").textContent = map?.boards?.map((board) => board?.id).join(", ") ?? "";
  gridForm.hidden = !map || Boolean(map.boards);
  showGrid(gridForm, map?.grid ?? {});
  for (const [key, field] of Object.entries(textFields)) {
    if (field !== document.activeElement) field.value = typeof map?.[key] === "string" ? map[key] : "";
  }
  const textContent =
    `The map is in a file of its own, ${map?.file}. ` +
    "A change to it counts for every scenario that uses it.";
  for (const hint of document.querySelectorAll(".map-file")) {
    Object.assign(hint, { hidden: !map?.file, textContent });
  }
}

editor.on("map", showMap);
editor.on("palette", showPalette);
editor.on("rules", (name) => {
  if (byId("map-game")) byId("map-game").value = name;
});
editor.on("places", showPlaces);
editor.on("buildings", showBuildings);
editor.on("hexes", () => {
  showPlaces();
  showBuildings();
});
editor.onTab("map-draw", (isOpen) => {
  if (isOpen) editor.say("Choose something to draw. With nothing chosen, a drag moves the map.");
});
