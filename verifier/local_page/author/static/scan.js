// The picture under the map. One that is picked from the computer never leaves the browser.
import { editor } from "./editor.js";
import { byId } from "./elements.js";
import { Refusal, ask } from "./server.js";

const LONGEST_SIDE = 6000;
const canvas = byId("scan");

// Gives { name, isInFolder, board, size, image }, and `hexes` if a module's own grid says where it lies.
export async function pictureInFolder(name, board) {
  const query = { path: editor.view.path, picture: name, ...(board === null ? {} : { board }) };
  const { size, data, hexes } = await ask("edit-picture", query);
  const image = Object.assign(new Image(), { src: data });
  await image.decode();
  return { name, isInFolder: true, board, size, image, hexes };
}

export async function pictureFromComputer(file) {
  const image = await createImageBitmap(file).catch(() => null);
  if (!image) throw new Refusal([`${file.name} cannot be shown. Save it as a PNG or a JPEG, and try again.`]);
  return { name: file.name, isInFolder: false, board: null, size: [image.width, image.height], image };
}

let shown = null;
let matrix = null;

// `placing` leads from the picture's own pixels to the map. With no picture or no placing, nothing is shown.
export function showPicture(picture, placing) {
  if (picture && picture !== shown) {
    const scale = Math.min(1, LONGEST_SIDE / Math.max(...picture.size));
    [canvas.width, canvas.height] = picture.size.map((length) => Math.max(1, Math.round(length * scale)));
    const context = canvas.getContext("2d");
    context.imageSmoothingQuality = "high";
    context.drawImage(picture.image, 0, 0, canvas.width, canvas.height);
    shown = picture;
  }
  matrix = picture && placing;
  canvas.hidden = byId("scan-controls").hidden = !matrix;
  document.body.classList.toggle("tracing", Boolean(matrix));
  followCamera();
}

function followCamera() {
  if (!matrix) return;
  const { a, b, c, d, e, f } = byId("map").getScreenCTM();
  const { x, y } = canvas.parentElement.getBoundingClientRect();
  const onBoard = new DOMMatrix([a, b, c, d, e - x, f - y]).multiply(matrix);
  canvas.style.transform = onBoard.scale(shown.size[0] / canvas.width, shown.size[1] / canvas.height).toString();
}

byId("map").addEventListener("look", followCamera);

function fade() {
  canvas.style.opacity = byId("scan-opacity").value / 100;
  document.body.classList.toggle("only-scan", !byId("shows-drawing").checked);
}

byId("scan-controls").oninput = fade;
fade();
