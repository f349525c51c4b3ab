// The choices in the mapping of a game of VASSAL logs: saving one, listing them, and taking one back.
import { make, notify, printed } from "./elements.js";
import { button, hint, row } from "./review_panel.js";
import { link } from "./server.js";

const WAITING = "Reading the logs again with this…";
const WORSE = "That has brought new errors or doubts. If you are not sure of it, take it back under Choices.";

export async function saveChoice(panel, route, fields, words, reopening) {
  const answer = await panel.change(route, fields, WAITING);
  if (!answer) return;
  const notice = [
    `Saved in ${answer.mapping}: ${words}.`,
    answer.remark,
    `The game is now ${answer.verdict}.`,
    answer.isWorse && WORSE,
  ];
  panel.reload({ notice: notice.filter(Boolean), tone: answer.isWorse ? "refusal" : "done", reopening });
}

export async function takeBack(panel, keys, reopening) {
  const answer = await panel.change("review-take-back", { keys }, "Reading the logs again without it…");
  if (answer)
    panel.reload({ notice: ["That choice is taken back.", `The game is now ${answer.verdict}.`], reopening });
}

export function savedIn(panel) {
  const { mapping, isMappingNew } = panel.data.vassal;
  return hint(
    `It goes in ${isMappingNew ? "a new file, " : ""}${mapping}. You can take it back under Choices.`,
  );
}

// A mapping that only lies in the folder may have come from a player, so it is pointed out and not used.
export function mappingsFound(panel) {
  const found = panel.data.vassal?.mappingsFound ?? [];
  const choose = make(
    "a",
    { href: link("vassal-files", { path: panel.data.path }) },
    "choose it under Files",
  );
  return (
    found.length > 0 &&
    !panel.data.vassal.offer?.files.mapping &&
    make(
      "p",
      { className: "aside-note" },
      `${found.join(", ")} is not in use. If it has your earlier choices, `,
      choose,
      ".",
    )
  );
}

export function commandLine(panel) {
  const { command } = panel.data.vassal;
  const copy = async () => {
    await navigator.clipboard.writeText(command);
    notify("The command is copied.");
  };
  return make(
    "div",
    { className: "stacked" },
    hint("In a terminal, in the folder that is open, this gives the same verdict:"),
    printed([command]),
    row(button("Copy the command", copy)),
  );
}

export function openChoices(panel) {
  const { choices, mapping, isMappingNew } = panel.data.vassal;
  const reopening = { name: "choices" };
  const listed = choices.map((choice) =>
    make(
      "li",
      {},
      make("p", {}, make("small", {}, choice.what), make("br"), make("b", {}, choice.is)),
      row(
        choice.roll !== null &&
          button("Show", () => panel.reopen({ name: "roll", roll: choice.roll, back: reopening })),
        button("Take back", () => takeBack(panel, choice.keys, reopening)),
      ),
    ),
  );
  const none = "None yet. Whatever you say of a roll or a piece is listed here.";
  panel.open({
    name: "choices",
    title: "Saved choices",
    body: [
      mappingsFound(panel),
      listed.length ? make("ul", { id: "choices", className: "plain" }, listed) : make("p", {}, none),
      !isMappingNew &&
        hint(`They are kept in ${mapping}. When you next open this folder, it offers them again.`),
      commandLine(panel),
    ],
    reopening: () => reopening,
  });
}
