// What is on trust, one item after another, each with the means to settle it.
import { byId, make } from "./elements.js";
import { commandLine, mappingsFound } from "./review_choices.js";
import { pieceForm } from "./review_piece.js";
import { button, diceShown, latestOnly } from "./review_panel.js";
import { openRoll, rollForm } from "./review_roll.js";
import { rulingForm } from "./review_ruling.js";
import { link } from "./server.js";

export const trustItems = [...byId("on-trust").children];

const entryOf = (item) => Number(item.dataset.entry);

const askAbout = latestOnly(async (panel, index, reopening) => {
  const item = await panel.ask("review-trust", { trust: index });
  if (item.roll !== null) return { item, form: await rollForm(panel, item.roll, reopening) };
  if (item.piece) return { item, form: pieceForm(panel, item.piece, entryOf(trustItems[index]), reopening) };
  if (item.ruling) return { item, form: await rulingForm(panel, item.ruling) };
  return { item, form: { body: otherMeans(panel, item, reopening) } };
});

function otherMeans(panel, { cure, earlierRolls, firstPiece }, back) {
  const { path } = panel.data;
  const files = make("a", { className: "button", href: link("vassal-files", { path }) }, "Choose the files…");
  const rolls = earlierRolls.map(({ roll, dice, where, readAs }) =>
    button(
      [diceShown(dice), make("span", {}, readAs ?? "not read", make("small", {}, where))].flat(),
      () => openRoll(panel, { roll, back }),
      { className: "roll-button" },
    ),
  );
  const piece = button("Say which unit it is…", () => openTrust(panel, { index: firstPiece }), {
    className: "primary",
  });
  const mayBePiece =
    ["first_position", "earlier_roll", "not_in_the_logs"].includes(cure) && firstPiece !== null;
  return [
    mayBePiece &&
      make(
        "div",
        { className: "aside-note" },
        make("p", {}, "There is a piece that matches no unit. That may be the cause."),
        piece,
      ),
    ["scenario", "first_position", "missing_fact"].includes(cure) &&
      panel.data.vassal &&
      make("p", {}, files),
    cure === "reveal" && commandLine(panel),
    rolls.length > 0 && [make("h3", {}, "Was a roll misread?"), make("div", { className: "stacked" }, rolls)],
  ].flat();
}

// The first from the entry in view on, or else the first of all. Of several at one entry, it is the one `preferred`.
function nextItem({ viewer }, preferred) {
  const first = trustItems.findIndex((item) => viewer.stepOf.get(entryOf(item)) >= viewer.index);
  if (first < 0) return 0;
  return trustItems[preferred] && entryOf(trustItems[preferred]) === entryOf(trustItems[first])
    ? preferred
    : first;
}

// After a reload the items have changed their places, so `index` is then only a hint.
export async function openTrust(panel, { index, isRestored, keepsEntry }) {
  if (!trustItems.length) return;
  if (index === undefined || isRestored) index = nextItem(panel, index);
  const reopening = { name: "trust", index };
  const found = await askAbout(panel, index, reopening);
  if (!found) return;
  const { item, form } = found;
  const listed = trustItems[index];
  const turn = (sign, way, words) =>
    button(sign, () => turnTrust(panel, way), {
      title: words,
      ariaLabel: words,
      disabled: !trustItems[index + way],
    });
  const why = make(
    "div",
    { className: "finding trust" },
    [".message", ".source"].map((part) => listed.querySelector(part).cloneNode(true)),
  );
  if (!keepsEntry) panel.showEntry(form.entry ?? entryOf(listed));
  panel.open({
    ...form,
    name: "trust",
    index,
    title: `On trust: ${index + 1} of ${trustItems.length}`,
    turns: [turn("‹", -1, "Previous item (Shift and T)"), turn("Next ›", 1, "Next item (T)")],
    body: [why, make("p", { className: "advice" }, item.advice), mappingsFound(panel), ...form.body],
    reopening: () => reopening,
  });
}

export function turnTrust(panel, way) {
  const index = panel.tool.index + way;
  if (trustItems[index]) openTrust(panel, { index });
}
