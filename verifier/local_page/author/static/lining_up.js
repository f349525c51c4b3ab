// Lines the picture up with the map: by pointing at hexes, and then by dragging and nudging it.
import { byThree, byTwo, isDistorted, looksMirrored } from "./alignment.js";
import { editor } from "./editor.js";
import { byId, makeShape, notify } from "./elements.js";
import { showPicture } from "./scan.js";
import { Refusal, ask } from "./server.js";
import { isNoted, tracing } from "./tracing.js";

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

// The author is asked only if neither the map nor a module says where it lies.
export function lineUp(chosen) {
  tracing.picture = chosen;
  tracing.pointed = [];
  const { scan } = editor.view;
  const known = Object.entries(chosen.hexes ?? {}).map(([name, pixel]) => ({
    centre: editor.hexes.centre(name),
    pixel,
  }));
  tracing.placing = isNoted(chosen) && scan.points.length === 3 ? byThree(scan.points) : null;
  if (tracing.placing) tracing.show();
  else if (known.length === 3 && byThree(known)) tracing.place(byThree(known));
  else align([], 2);
}

function align(points, wanted) {
  editor.useTool({
    tap: ({ x, y }) => {
      tracing.aligning.pixel = [x, y];
      showStep();
      byId("pointed-name").focus();
    },
    cursor: ({ x, y }) => [
      [x, y],
      [x, y],
    ],
    putDown: stopAligning,
  });
  editor.camera.setBounds([0, 0, ...tracing.picture.size]);
  askForHex(points, wanted);
}

function askForHex(points, wanted) {
  tracing.aligning = { points, wanted, pixel: null };
  editor.camera.showAll();
  byId("pointed-name").value = "";
  tracing.show();
  showStep();
}

function stopAligning() {
  if (!tracing.aligning) return;
  tracing.aligning = null;
  byId("pointed-marks").replaceChildren();
  editor.camera.setBounds(editor.view.hexes.bounds);
  editor.camera.showAll();
  if (tracing.placing) tracing.show();
  else tracing.followNote();
}

function showStep() {
  const { points, wanted, pixel } = tracing.aligning;
  const words = pixel ? "Type that hex’s name, as it is on your map." : STEPS[points.length];
  byId("step-title").textContent = `Hex ${points.length + 1} of ${wanted}`;
  byId("step-words").textContent = words;
  byId("pointed-form").hidden = !pixel;
  editor.say(words);
  const size = Math.max(...tracing.picture.size) / 70;
  const cross = ([x, y]) =>
    makeShape("path", {
      class: "pointed-mark",
      d: `M${x - size} ${y}h${2 * size}M${x} ${y - size}v${2 * size}`,
    });
  byId("pointed-marks").replaceChildren(
    ...[...points.map((point) => point.pixel), ...(pixel ? [pixel] : [])].map(cross),
  );
}

async function takeName() {
  const current = tracing.aligning;
  const { hex, centre } = await ask("edit-hex", { path: editor.view.path, name: byId("pointed-name").value });
  if (tracing.aligning !== current || !current.pixel) return;
  if (current.points.some((point) => point.hex === hex)) {
    throw new Refusal([`You have pointed at ${hex} already. Take another hex.`]);
  }
  const points = [...current.points, { hex, centre, pixel: current.pixel }];
  byId("notices").replaceChildren();
  if (points.length < current.wanted) return askForHex(points, current.wanted);
  if (!(points.length === 2 ? byTwo(points, false) : byThree(points))) {
    throw new Refusal([
      "That hex is too near the others, or in line with them. Click on one that is well away.",
    ]);
  }
  if (points.length === 2) {
    tracing.isMirrored = looksMirrored(points, tracing.picture.size, [...editor.hexes.grid.centres.values()]);
  }
  tracing.placing = points.length === 2 ? byTwo(points, tracing.isMirrored) : byThree(points);
  tracing.pointed = points;
  editor.useTool(null);
  tracing.place(tracing.placing);
  if (isDistorted(tracing.placing)) {
    notify(
      "The picture had to be pulled far out of shape, so one of the three names may be wrong.",
      "refusal",
    );
  }
}

byId("pointed-form").onsubmit = (event) => {
  event.preventDefault();
  takeName();
};
byId("stop-aligning").onclick = () => editor.useTool(null);
byId("align-again").onclick = () => align([], 2);
byId("third-hex").onclick = () => align(tracing.pointed, 3);
byId("mirror").onclick = () => {
  tracing.isMirrored = !tracing.isMirrored;
  tracing.place(byTwo(tracing.pointed, tracing.isMirrored));
};

// About the middle of the view, so that a part which already fits can stay as it is.
for (const button of document.querySelectorAll("[data-nudge]")) {
  button.onclick = ({ shiftKey }) => {
    const { x, y } = editor.camera;
    let by = new DOMMatrix().translate(x, y);
    for (let times = shiftKey ? 10 : 1; times; times--) by = NUDGES[button.dataset.nudge](by);
    tracing.place(by.translate(-x, -y).multiply(tracing.placing), "nudge");
  };
}

function slidingTool() {
  let from;
  const slid = ({ x, y }) => new DOMMatrix().translate(x - from.x, y - from.y).multiply(tracing.placing);
  return {
    hint: "Drag the picture until its hexes lie under the map’s.",
    start: (spot) => (from = spot),
    hover: (spot) => {
      if (editor.pointer.drag) showPicture(tracing.picture, slid(spot));
    },
    end: (spot) => tracing.place(slid(spot)),
    cancel: () => tracing.show(),
    putDown: () => (byId("slide").ariaPressed = "false"),
  };
}

const sliding = slidingTool();
byId("slide").onclick = () => {
  editor.useTool(editor.pointer.tool === sliding ? null : sliding);
  byId("slide").ariaPressed = String(editor.pointer.tool === sliding);
};
