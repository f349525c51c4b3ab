// Says which unit a piece of the VASSAL logs is, or that it is none.
import { make } from "./elements.js";
import { saveChoice, savedIn } from "./review_choices.js";
import { button, hint, row } from "./review_panel.js";

// Gives part of a tool. `reopening` is the tool that is shown once the choice is saved.
export function pieceForm(panel, piece, entry, reopening) {
  let chosen; // a unit's id, or null for no unit
  const words = make("output", { id: "piece-words" });
  const saving = button(
    "Save",
    () => saveChoice(panel, "review-settle-piece", { piece: piece.id, unit: chosen }, words.value, reopening),
    { className: "primary" },
  );
  const unitButton = (id, more) =>
    button([id, " ", make("small", {}, more)], () => choose(id), { value: id });
  const none = button("It is no unit, only a marker", () => choose(null), { value: "" });
  const tapped = row();
  const choices = make(
    "div",
    { className: "stacked" },
    piece.units.length > 0 && [
      make("h3", {}, "Units that have no piece"),
      row(piece.units.map((unit) => unitButton(unit.id, unit.words))),
    ],
    hint(
      piece.units.length
        ? "Or click a unit on the map."
        : "Every unit of the scenario has a piece. If one has the wrong piece, click it on the map.",
    ),
    tapped,
    row(none),
  );

  function choose(id) {
    chosen = id;
    saving.disabled = id === undefined;
    words.value = id === undefined ? "Nothing is chosen yet." : `${piece.name} is ${id ?? "no unit"}`;
    for (const each of choices.querySelectorAll("button"))
      each.ariaPressed = String(id !== undefined && each.value === (id ?? ""));
    panel.mark({ hexes: [piece.hex], units: [id] });
  }

  return {
    entry,
    body: [
      make(
        "p",
        {},
        make("b", {}, piece.name),
        piece.hex ? ` is in ${piece.hex}, which is outlined.` : " is off the map.",
      ),
      choices,
      make("p", { className: "to-save" }, hint("What will be saved"), words),
      row(saving),
      savedIn(panel),
    ],
    onTap(hex, unit) {
      tapped.replaceChildren(...panel.unitsIn(hex).map(({ id, label }) => unitButton(id, label)));
      choose(unit ?? chosen);
    },
    onStep() {
      choose(chosen);
      panel.hideEvidence(true); // so that only the piece's hex is outlined
      panel.keepInView([piece.hex]);
    },
  };
}
