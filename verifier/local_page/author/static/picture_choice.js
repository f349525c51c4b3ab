// Chooses the picture to trace over: from the folder, from a VASSAL module, or from the computer.
import { editor } from "./editor.js";
import { byId, make } from "./elements.js";
import { lineUp } from "./lining_up.js";
import { pictureFromComputer, pictureInFolder } from "./scan.js";
import { Refusal, ask, takeDrops } from "./server.js";
import { tracing } from "./tracing.js";

async function whileLoading(load) {
  byId("picture-words").textContent = "Opening the picture…";
  try {
    lineUp(await load());
  } finally {
    tracing.show();
  }
}

const [inFolder, boardChoice] = [byId("picture-in-folder"), byId("picture-board")];

async function listPictures() {
  const { pictures, modules } = await ask("edit-pictures");
  const group = (label, names, isModule) =>
    names.length > 0 &&
    make(
      "optgroup",
      { label },
      names.map((name) => make("option", { value: name, isModule }, name)),
    );
  const groups = [group("Pictures", pictures, false), group("VASSAL modules", modules, true)].filter(Boolean);
  const choose = tracing.picture ? "Choose another…" : "Choose…";
  const prompt = groups.length ? choose : "The folder has none";
  inFolder.replaceChildren(make("option", { value: "" }, prompt), ...groups);
  boardChoice.parentElement.hidden = true;
}

inFolder.onchange = async () => {
  const { value: name, isModule } = inFolder.selectedOptions[0];
  boardChoice.parentElement.hidden = true;
  if (!name) return;
  if (!isModule) return whileLoading(() => pictureInFolder(name, null));
  const boards = (await ask("edit-boards", { module: name })).boards.filter((board) => board.has_picture);
  if (!boards.length) throw new Refusal([`${name} has no board with a picture.`]);
  boardChoice.replaceChildren(...boards.map((board) => make("option", { value: board.name }, board.name)));
  boardChoice.parentElement.hidden = boards.length < 2;
  await boardChoice.onchange();
};
boardChoice.onchange = () => whileLoading(() => pictureInFolder(inFolder.value, boardChoice.value));

function takeFile(file) {
  if (!file || !editor.view.hexes || editor.view.map.boards) return;
  editor.openTab("map-trace");
  editor.useTool(null);
  whileLoading(async () => (tracing.picked = await pictureFromComputer(file)));
}

byId("pick-picture").onclick = () => byId("picture-file").click();
byId("picture-file").onchange = ({ target }) => {
  takeFile(target.files[0]);
  target.value = "";
};
takeDrops(([file]) => takeFile(file));
byId("remove-scan").onclick = () => editor.edit("remove", { document: "map", at: ["x-scan"] });

editor.onTab("map-trace", (isOpen) => {
  if (isOpen) listPictures();
});
