// The tab that chooses a picture to trace over, and lines it up.
import { byThree, byTwo, isDistorted, looksMirrored, through } from "./alignment.js";
import { editor } from "./editor.js";
import { byId, make, makeShape, notify } from "./elements.js";
import { pictureFromComputer, pictureInFolder, showPicture } from "./scan.js";
import { Refusal, ask, takeDrops } from "./server.js";

const STEPS = [
  "Click on the very centre of a hex near one corner of the picture. Zoom in with the wheel.",
  "Now click on the centre of a hex near the opposite corner.",
  "Click on the centre of a hex near one of the other two corners.",
];
const NUDGES = {
  left: (by) => by.translate(-1.5, 0),
  right: (by) => by.translate(1.5, 0),
  up: (by) => by.translate(0, -1.5),
  down: (by) => by.translate(0, 1.5),
  wider: (by) => by.scale(1.001, 1),
  narrower: (by) => by.scale(1 / 1.001, 1),
  taller: (by) => by.scale(1, 1.001),
  shorter: (by) => by.scale(1, 1 / 1.001),
  clockwise: (by) => by.rotate(0.05),
  anticlockwise: (by) => by.rotate(-0.05),
};

let picture = null;
let picked = null; // the last from the computer, which could not be fetched again after an undo
let placing = null; // from its pixels to the map
let pointed = []; // the hexes that it was last lined up by
let isMirrored = false;
let aligning = null; // { points, wanted, pixel }, while hexes are being pointed at
let unanswered = 0;

const isNoted = (each, scan = editor.view.scan) =>
  Boolean(each && scan) && each.name === (each.isInFolder ? scan.path : scan.picture.split("/").at(-1)) && each.board === scan.board;

function show() {
  const { scan, map, hexes } = editor.view;
  const canTrace = Boolean(hexes) && !map.boards;
  showPicture(picture, aligning ? new DOMMatrix() : placing);
  document.body.classList.toggle("aligning", Boolean(aligning));
  byId("cannot-trace").hidden = canTrace;
  byId("picture-choice").hidden = !canTrace || Boolean(aligning);
  byId("aligning").hidden = !aligning;
  byId("adjusting").hidden = !(picture && placing) || Boolean(aligning);
  byId("mirrored").hidden = !placing || placing.a * placing.d > placing.b * placing.c;
  byId("after-two").hidden = pointed.length !== 2;
  byId("remove-scan").hidden = !scan || Boolean(aligning);
  byId("picture-words").textContent = picture && placing
    ? `Tracing over ${picture.name}${picture.board === null ? "" : `, board ${picture.board}`}.`
    : scan && !scan.path
      ? `This map was traced over ${scan.picture}, which is not in the folder. Pick it again, and it will lie as it did.`
      : "Put a scan or a photograph of the map under the hexes, and draw over it. Only its name is saved with the map.";
}

// The map notes where three hexes lie, and these are far apart however small it is.
function anchors() {
  const names = [...editor.hexes.grid.centres.keys()];
  const towards = (right, down) => {
    const reach = (name) => editor.hexes.centre(name)[0] * right + editor.hexes.centre(name)[1] * down;
    return names.reduce((best, name) => (reach(name) > reach(best) ? name : best));
  };
  return [towards(-1, -1), towards(1, -1), towards(-1, 1)];
}

async function place(matrix, step = "") {
  placing = matrix;
  show();
  const hexes = Object.fromEntries(anchors().map((name) => [name, through(matrix.inverse(), editor.hexes.centre(name))]));
  unanswered++;
  await editor.edit("set-scan", { picture: picture.name, is_in_folder: picture.isInFolder, board: picture.board, hexes }, { step });
  unanswered--;
}

// At the start, and after an undo or a reload.
async function followNote(scan) {
  if (unanswered || aligning) return;
  pointed = [];
  placing = scan?.points.length === 3 ? byThree(scan.points) : null;
  picture = [picture, picked].find((each) => isNoted(each)) ?? null;
  show();
  if (picture || !scan?.path) return;
  const found = await pictureInFolder(scan.path, scan.board);
  if (picture || !isNoted(found)) return;
  picture = found;
  show();
}

function take(chosen) {
  [picture, pointed] = [chosen, []];
  const { scan } = editor.view;
  const known = Object.entries(chosen.hexes ?? {}).map(([name, pixel]) => ({ centre: editor.hexes.centre(name), pixel }));
  placing = isNoted(chosen) && scan.points.length === 3 ? byThree(scan.points) : null;
  if (placing) show();
  else if (known.length === 3 && byThree(known)) place(byThree(known));
  else align([], 2);
}

function align(points, wanted) {
  editor.useTool({
    tap: ({ x, y }) => {
      aligning.pixel = [x, y];
      showStep();
      byId("pointed-name").focus();
    },
    cursor: ({ x, y }) => [[x, y], [x, y]],
    putDown: stopAligning,
  });
  editor.camera.setBounds([0, 0, ...picture.size]);
  askForHex(points, wanted);
}

function askForHex(points, wanted) {
  aligning = { points, wanted, pixel: null };
  editor.camera.showAll();
  byId("pointed-name").value = "";
  show();
  showStep();
}

function stopAligning() {
  if (!aligning) return;
  aligning = null;
  byId("pointed-marks").replaceChildren();
  editor.camera.setBounds(editor.view.hexes.bounds);
  editor.camera.showAll();
  if (placing) show();
  else followNote(editor.view.scan);
}

function showStep() {
  const { points, wanted, pixel } = aligning;
  const words = pixel ? "Type that hex’s name, as it is on your map." : STEPS[points.length];
  byId("step-title").textContent = `Hex ${points.length + 1} of ${wanted}`;
  byId("step-words").textContent = words;
  byId("pointed-form").hidden = !pixel;
  editor.say(words);
  const size = Math.max(...picture.size) / 70;
  const cross = ([x, y]) => makeShape("path", { class: "pointed-mark", d: `M${x - size} ${y}h${2 * size}M${x} ${y - size}v${2 * size}` });
  byId("pointed-marks").replaceChildren(...[...points.map((point) => point.pixel), ...(pixel ? [pixel] : [])].map(cross));
}

async function takeName() {
  const current = aligning;
  const { hex, centre } = await ask("edit-hex", { path: editor.view.path, name: byId("pointed-name").value });
  if (aligning !== current || !current.pixel) return;
  if (current.points.some((point) => point.hex === hex)) throw new Refusal([`You have pointed at ${hex} already. Take another hex.`]);
  const points = [...current.points, { hex, centre, pixel: current.pixel }];
  byId("notices").replaceChildren();
  if (points.length < current.wanted) return askForHex(points, current.wanted);
  if (!(points.length === 2 ? byTwo(points, false) : byThree(points))) {
    throw new Refusal(["That hex is too near the others, or in line with them. Click on one that is well away."]);
  }
  if (points.length === 2) isMirrored = looksMirrored(points, picture.size, [...editor.hexes.grid.centres.values()]);
  placing = points.length === 2 ? byTwo(points, isMirrored) : byThree(points);
  pointed = points;
  editor.useTool(null);
  place(placing);
  if (isDistorted(placing)) notify("The picture had to be pulled far out of shape, so one of the three names may be wrong.", "refusal");
}

byId("pointed-form").onsubmit = (event) => {
  event.preventDefault();
  takeName();
};
byId("stop-aligning").onclick = () => editor.useTool(null);
byId("align-again").onclick = () => align([], 2);
byId("third-hex").onclick = () => align(pointed, 3);
byId("mirror").onclick = () => place(byTwo(pointed, (isMirrored = !isMirrored)));
byId("remove-scan").onclick = () => editor.edit("remove", { document: "map", at: ["x-scan"] });

// About the middle of the view, so that a part which already fits can stay as it is.
for (const button of document.querySelectorAll("[data-nudge]")) {
  button.onclick = ({ shiftKey }) => {
    const { x, y } = editor.camera;
    let by = new DOMMatrix().translate(x, y);
    for (let times = shiftKey ? 10 : 1; times; times--) by = NUDGES[button.dataset.nudge](by);
    place(by.translate(-x, -y).multiply(placing), "nudge");
  };
}

let slideFrom;
const slid = ({ x, y }) => new DOMMatrix().translate(x - slideFrom.x, y - slideFrom.y).multiply(placing);
const sliding = {
  hint: "Drag the picture until its hexes lie under the map’s.",
  start: (spot) => (slideFrom = spot),
  hover: (spot) => editor.pointer.drag && showPicture(picture, slid(spot)),
  end: (spot) => place(slid(spot)),
  cancel: show,
  putDown: () => (byId("slide").ariaPressed = "false"),
};
byId("slide").onclick = () => {
  editor.useTool(editor.pointer.tool === sliding ? null : sliding);
  byId("slide").ariaPressed = String(editor.pointer.tool === sliding);
};

async function whileLoading(load) {
  byId("picture-words").textContent = "Opening the picture…";
  try {
    take(await load());
  } finally {
    show();
  }
}

const [inFolder, boardChoice] = [byId("picture-in-folder"), byId("picture-board")];

async function listPictures() {
  const { pictures, modules } = await ask("edit-pictures");
  const group = (label, names, isModule) =>
    names.length > 0 && make("optgroup", { label }, names.map((name) => make("option", { value: name, isModule }, name)));
  const groups = [group("Pictures", pictures, false), group("VASSAL modules", modules, true)].filter(Boolean);
  const prompt = !groups.length ? "The folder has none" : picture ? "Choose another…" : "Choose…";
  inFolder.replaceChildren(make("option", { value: "" }, prompt), ...groups);
  boardChoice.parentElement.hidden = true;
}

inFolder.onchange = async () => {
  const { value: name, isModule } = inFolder.selectedOptions[0];
  boardChoice.parentElement.hidden = true;
  if (!isModule) return name && whileLoading(() => pictureInFolder(name, null));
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
  whileLoading(async () => (picked = await pictureFromComputer(file)));
}

byId("pick-picture").onclick = () => byId("picture-file").click();
byId("picture-file").onchange = ({ target }) => {
  takeFile(target.files[0]);
  target.value = "";
};
takeDrops(([file]) => takeFile(file));

editor.on("scan", followNote);
editor.on("hexes", show);
editor.onTab("map-trace", (isOpen) => isOpen && listPictures());
