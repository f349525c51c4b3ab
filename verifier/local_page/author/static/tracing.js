// The picture that is being traced over, and where it lies. The map's note of it follows each change.
import { byThree, through } from "./alignment.js";
import { editor } from "./editor.js";
import { byId } from "./elements.js";
import { pictureInFolder, showPicture } from "./scan.js";

export function isNoted(picture) {
  const { scan } = editor.view;
  if (!picture || !scan) return false;
  const name = picture.isInFolder ? scan.path : scan.picture.split("/").at(-1);
  return picture.name === name && picture.board === scan.board;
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

class Tracing {
  picture = null;
  picked = null; // the last from the computer, which could not be fetched again after an undo
  placing = null; // from its pixels to the map
  pointed = []; // the hexes that it was last lined up by
  isMirrored = false;
  aligning = null; // { points, wanted, pixel }, while hexes are being pointed at
  #unanswered = 0;

  show() {
    const { picture, placing, pointed, aligning } = this;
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
    byId("picture-words").textContent = this.#words();
  }

  #words() {
    const { picture, placing } = this;
    const { scan } = editor.view;
    if (picture && placing) {
      return `Tracing over ${picture.name}${picture.board === null ? "" : `, board ${picture.board}`}.`;
    }
    if (scan && !scan.path) {
      return (
        `This map was traced over ${scan.picture}, which is not in the folder. ` +
        "Pick it again, and it will lie as it did."
      );
    }
    return (
      "Put a scan or a photograph of the map under the hexes, and draw over it. " +
      "Only its name is saved with the map."
    );
  }

  async place(matrix, step = "") {
    this.placing = matrix;
    this.show();
    const pixelOf = (hex) => through(matrix.inverse(), editor.hexes.centre(hex));
    const hexes = Object.fromEntries(anchors().map((hex) => [hex, pixelOf(hex)]));
    const { name, isInFolder, board } = this.picture;
    this.#unanswered++;
    await editor.edit("set-scan", { picture: name, is_in_folder: isInFolder, board, hexes }, { step });
    this.#unanswered--;
  }

  // At the start, and after an undo or a reload.
  async followNote() {
    if (this.#unanswered || this.aligning) return;
    const { scan } = editor.view;
    this.pointed = [];
    this.placing = scan?.points.length === 3 ? byThree(scan.points) : null;
    this.picture = [this.picture, this.picked].find(isNoted) ?? null;
    this.show();
    if (this.picture || !scan?.path) return;
    const found = await pictureInFolder(scan.path, scan.board);
    if (this.picture || !isNoted(found)) return;
    this.picture = found;
    this.show();
  }
}

export const tracing = new Tracing();
editor.on("scan", () => tracing.followNote());
editor.on("hexes", () => tracing.show());
