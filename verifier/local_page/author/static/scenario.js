// The scenario's tabs in the editor.
import { editor } from "./editor.js";
import { byId, make } from "./elements.js";
import { showAreas, stopPainting, togglePainting } from "./scenario_areas.js";
import { isWithin, redraw, reveal, sendEditsOf } from "./scenario_forms.js";
import { editTables } from "./scenario_tables.js";
import { openUnits, revealUnit, showUnits } from "./scenario_units.js";
import { link } from "./server.js";

const victory = byId("victory");
const drawn = {};
let openTab = null;

const showAreasOfTab = () => showAreas(editor.view.scenario_panels.areas[openTab] ?? []);

// Lowest first.
for (const name of ["areas", "units", "unit-marks", "area-labels", "unit-drag"]) editor.layer(name);

editor.on("scenario_panels", (part) => {
  for (const element of document.querySelectorAll(".scenario-panel [data-part]")) {
    const name = element.dataset.part;
    if (drawn[name] !== part.markup[name]) redraw(element, (drawn[name] = part.markup[name]));
  }
  showAreasOfTab();
  showUnits(part);
});

for (const panel of document.querySelectorAll(".scenario-panel")) {
  sendEditsOf(panel);
  editor.onTab(panel.id, (isOpen) => {
    if (!isOpen && openTab !== panel.id) return;
    openTab = isOpen ? panel.id : null;
    if (panel.id === "units") openUnits(isOpen);
    stopPainting();
    showAreasOfTab();
  });
}
if (byId("tables")) editTables(byId("tables"));

victory.addEventListener("click", ({ target }) => {
  const places = target.dataset.paint && JSON.parse(target.dataset.paint);
  if (places) togglePainting(places);
});

// A new part that has an area goes straight on to have it painted.
victory.addEventListener("edited", ({ target, detail: at }) => {
  if (!target.matches(".adder")) return;
  const part = [...victory.querySelectorAll(".part[data-at]")].find((each) =>
    isWithin(at, JSON.parse(each.dataset.at)),
  );
  part.scrollIntoView({ block: "nearest" });
  part.querySelector("[data-paint]")?.click();
});

addEventListener("keydown", (event) => {
  if (event.key === "Escape") stopPainting();
});

const play = make(
  "a",
  { id: "start-game", hidden: true, href: link("play", { path: document.body.dataset.path }) },
  "Start a game",
);
byId("undo").before(play); // where its coming and going moves no button
editor.on("revision", (_, { unsaved, finding_count: count, scenario_panels: part }) => {
  play.hidden =
    unsaved.length > 0 || count.errors > 0 || new Set(part.units.map((unit) => unit.side)).size < 2;
  play.className = count.others ? "button" : "button primary";
});

editor.onFinding(({ document: name, at }) => {
  if (name !== "scenario") return;
  const tab = ["units", "victory", "tables"].includes(at[0]) && byId(at[0]) ? at[0] : "general";
  editor.openTab(tab);
  if (tab !== "units") reveal(byId(tab), at);
  else if (at.length > 1) revealUnit(at);
});
