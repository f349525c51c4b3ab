// Adds the referee's tools to the report's page.
import { byId, make } from "./elements.js";
import { openChoices } from "./review_choices.js";
import { copyButtons } from "./review_copying.js";
import { button, ToolPanel } from "./review_panel.js";
import { openRoll } from "./review_roll.js";
import { openRuling } from "./review_ruling.js";
import { openSight } from "./review_sight.js";
import { openTrust, trustItems, turnTrust } from "./review_trust.js";

const viewer = await viewerReady;
const data = JSON.parse(byId("review-data").textContent);
const openers = {
  trust: openTrust,
  sight: openSight,
  choices: openChoices,
  roll: openRoll,
  ruling: openRuling,
};
const panel = new ToolPanel(viewer, data, openers);

function toggle(name) {
  if (panel.tool?.name === name) panel.close();
  else panel.reopen({ name });
}

function buttonsFor(listed) {
  const finding = viewer.findings.indexOf(listed);
  if (finding < 0) {
    const trust = trustItems.indexOf(listed);
    return [button("Settle it…", () => openTrust(panel, { index: trust })), ...copyButtons(panel, { trust })];
  }
  const { entry, code, canBeRuledOn } = data.findings[finding];
  const ruling = canBeRuledOn ? [button("Uphold or waive…", () => openRuling(panel, { entry, code }))] : [];
  return [...ruling, ...copyButtons(panel, { finding })];
}

// The viewer has just listed what was found at this entry, in the order of `current`.
function addButtons() {
  for (const [index, shown] of [...byId("found").children].entries()) {
    shown.append(make("div", { className: "row actions" }, buttonsFor(viewer.current[index])));
  }
  const roll = data.vassal?.rollOfEntry[viewer.steps[viewer.index].entry];
  if (roll === undefined) return;
  byId("dice").append(
    button("It was for something else…", () => openRoll(panel, { roll }), { className: "quiet" }),
  );
}

// While one item after another is being settled, the page's own ways to the next lead there too.
function takeTurn(event, way) {
  if (panel.tool?.name !== "trust") return;
  event.preventDefault();
  event.stopPropagation();
  turnTrust(panel, way);
}

function onKey(event) {
  if (event.key === "Escape" && panel.tool && !viewer.stackList.hex) return panel.close();
  if (Camera.isKeyTaken(event)) return;
  if (event.key.toLowerCase() === "t") takeTurn(event, event.shiftKey ? -1 : 1);
  if (event.key.toLowerCase() === "l" && data.hasSight) toggle("sight");
}

function onListedItem(event) {
  const index = trustItems.indexOf(event.target.closest(".finding"));
  if (index >= 0 && event.defaultPrevented) openTrust(panel, { index });
}

async function takeOffer() {
  await panel.watcher.change("vassal-choose", data.vassal.offer.files);
  panel.showEntry(0); // the entries will be others
  const reopening = panel.tool?.name === "trust" ? { name: "trust" } : null;
  panel.reload({ notice: "The game is now judged with what you chose.", reopening });
}

byId("take-offer")?.addEventListener("click", takeOffer);
for (const each of document.querySelectorAll("[data-tool]")) each.onclick = () => toggle(each.dataset.tool);
for (const [id, way] of [
  ["previous-trust", -1],
  ["next-trust", 1],
]) {
  byId(id).addEventListener("click", (event) => takeTurn(event, way), { capture: true });
}
addEventListener("keydown", onKey, { capture: true });
byId("on-trust").addEventListener("click", onListedItem);
document.addEventListener("step", addButtons);
addButtons();
const reopening = panel.restore();
if (reopening) await panel.reopen({ ...reopening, isRestored: true });
document.body.classList.add("ready");
