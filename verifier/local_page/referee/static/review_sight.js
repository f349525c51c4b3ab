// The line of sight and the cover between two hexes, at the entry in view.
import { byId, make, makeShape } from "./elements.js";
import { button, field, hint, latestOnly, row } from "./review_panel.js";
import { Refusal } from "./server.js";

const NO_TERRAIN =
  "The terrain of this map is not filled in yet, so a line that is clear here may be blocked on your board.";

export function openSight(panel, { ends = ["", ""] } = {}) {
  const [from, to] = ends.map((value) =>
    make("input", { value, size: 7, autocomplete: "off", onchange: trace }),
  );
  const prompt = hint();
  const answer = make("ul", { id: "sight-lines", className: "plain", "aria-live": "polite" });
  const [under, over] = [makeShape("g", { id: "sight-under" }), makeShape("g", { id: "sight-over" })];
  const askSight = latestOnly((query) => (query ? panel.ask("review-sight", query) : Promise.resolve(null)));

  function draw({ lines = [], key = [], ...drawing }) {
    under.innerHTML = drawing.under ?? "";
    over.innerHTML = drawing.over ?? "";
    answer.replaceChildren(...lines.map((line) => make("li", {}, line)));
    for (const item of document.querySelectorAll(".key [data-kind]")) {
      item.hidden &&= !key.includes(item.dataset.kind);
    }
  }

  async function trace() {
    const [start, end] = [from.value.trim(), to.value.trim()];
    const { entry } = panel.viewer.steps[panel.viewer.index];
    const when = entry ? `after entry ${entry}` : "at the start";
    if (!start) prompt.textContent = "Click the hex to look from.";
    else if (!end) prompt.textContent = "Now click the hex to look at.";
    else prompt.textContent = `As things stand ${when}. Click two more hexes for another line.`;
    panel.mark({ hexes: end ? [] : [start] });
    try {
      const seen = await askSight(start && end && { frame: panel.viewer.index, from: start, to: end });
      if (seen !== undefined) draw(seen ?? {});
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      draw({ lines: error.lines });
    }
  }

  function setEnds(start, end) {
    [from.value, to.value] = [start, end];
    trace();
  }

  const noTerrain = make("p", { className: "aside-note" }, NO_TERRAIN);
  const swap = button("⇄ Reverse", () => setEnds(to.value, from.value));
  panel.open({
    name: "sight",
    title: "Line of sight",
    body: [
      prompt,
      row(field("From", from), field("To", to), swap),
      answer,
      panel.data.lacksTerrain && noTerrain,
    ],
    onTap: (hex) => (from.value && !to.value ? setEnds(from.value, hex) : setEnds(hex, "")),
    onStep: trace,
    reopening: () => ({ name: "sight", ends: [from.value, to.value] }),
    onClose() {
      askSight(null); // an answer that is on its way is dropped
      under.remove();
      over.remove();
    },
  });
  byId("stacks").before(under);
  panel.pointed.before(over);
  panel.hideEvidence(true);
}
