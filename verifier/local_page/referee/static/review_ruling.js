// Upholds or waives a finding, or lets a proposal stand.
import { make } from "./elements.js";
import { button, field, hint, latestOnly, row } from "./review_panel.js";
import { link } from "./server.js";

const WORTH = {
  vassal:
    "VASSAL logs cannot hold a ruling. Save the game as a log, and rule there. The VASSAL logs are left as they are, " +
    "and one that comes later is not added to that log.",
  unsealed:
    "This log has no seals, so nothing in it shows who ruled: anyone could have written the same. The ruling is " +
    "played, and is itself on trust, so the verdict can at best be “incomplete”.",
  no_key: "This game is sealed, and no key of yours is enrolled in it. Join it as its referee first.",
  player:
    "Your key is a player's, so you can only propose a ruling. It counts once you have sent it, and your opponent " +
    "agrees in his next mail or the referee does.",
  referee:
    "You hold the referee's key. The ruling counts once you have sealed it, by sending a mail to both players.",
};
const OF_A_FINDING = [
  ["uphold", "Uphold", "The finding stands. Nothing is moved back."],
  ["waive", "Waive", "It stays in the report, but no longer counts against the game."],
];
const OF_A_PROPOSAL = [["waive", "Let it stand", "It is then no longer on trust."]];
const TOO_EARLY = " Until each player has sent a mail, though, all that you seal is on trust.";
const TO_UNDO = "To undo it instead, type a ruling that strikes it, under Play.";

async function saveAsLog(panel, { entry, code }) {
  const answer = await panel.change("review-save-log", {}, "Saving the game as a log…");
  if (!answer) return;
  const kept = {
    notice: `The game is saved as ${answer.path}. This is that log.`,
    reopening: { name: "ruling", entry, code },
  };
  panel.goTo(`${answer.next}#${entry}`, answer.path, kept);
}

function form(panel, { entry, code }, standing) {
  const actions = code === "proposal" ? OF_A_PROPOSAL : OF_A_FINDING;
  const choices = actions.map(([value, words, effect]) =>
    make(
      "label",
      { className: "choice" },
      make("input", { type: "radio", name: "action", value, checked: actions.length === 1, required: true }),
      make("span", {}, make("b", {}, words), " ", make("small", {}, effect)),
    ),
  );
  const reason = make("textarea", { id: "reason", rows: 2, maxLength: 2000 });
  const order = make("output", { id: "order", className: "printed" }, "Choose one of the above.");
  const saving = make(
    "button",
    { className: "primary" },
    standing === "player" ? "Propose this ruling" : "Add the ruling to the log",
  );
  const askOrder = latestOnly((query) => panel.ask("review-order", query));
  const ruling = () => ({ action: made.elements.action.value, entry, code, reason: reason.value });

  async function oninput() {
    saving.disabled = !ruling().action;
    const answer = ruling().action && (await askOrder(ruling()));
    if (answer) order.value = answer.order;
  }

  async function onsubmit(event) {
    event.preventDefault();
    const answer = await panel.change("review-rule", ruling(), "Judging the game with this ruling…");
    if (!answer) return;
    const next =
      standing === "unsealed"
        ? `The game is now ${answer.verdict}.`
        : "It counts for nothing until you send it.";
    panel.reload({ notice: [`Added to the log: ${answer.order}`, next], reopening: null });
  }

  const made = make(
    "form",
    { oninput, onsubmit },
    choices,
    field("Your reason, which the players will read", reason),
    make("p", { className: "to-save" }, hint("The order that will be played"), order),
    row(saving),
    hint(
      code === "proposal"
        ? TO_UNDO
        : "A ruling stays in the log. A later one on the same finding takes its place.",
    ),
  );
  oninput();
  return made;
}

// Gives part of a tool.
export async function rulingForm(panel, finding) {
  const { standing, isEarly } = await panel.ask("review-standing");
  const worth = make(
    "p",
    { className: "aside-note" },
    WORTH[standing],
    standing === "referee" && isEarly && TOO_EARLY,
  );
  if (standing === "vassal") {
    return {
      body: [
        worth,
        row(
          button("Save as a log, and rule there", () => saveAsLog(panel, finding), { className: "primary" }),
        ),
      ],
    };
  }
  if (standing === "no_key") {
    return {
      body: [
        worth,
        row(
          make(
            "a",
            { className: "button primary", href: link("play", { path: panel.data.path }) },
            "Go and join",
          ),
        ),
      ],
    };
  }
  const isRuled = panel.data.ruledOn.some(
    ([entry, code]) => entry === finding.entry && code === finding.code,
  );
  const ruled =
    isRuled && make("p", {}, make("b", {}, "You have already ruled on this, and have yet to send that."));
  return { body: [ruled, worth, form(panel, finding, standing)] };
}

export async function openRuling(panel, { entry, code }) {
  const { body } = await rulingForm(panel, { entry, code });
  panel.open({ name: "ruling", title: `Rule on entry ${entry}: ${code}`, body });
}
