// The picture under the map. One that is picked from the computer never leaves the browser.
import { editor } from "./editor.js";
import { byId } from "./elements.js";
import { Refusal, ask } from "./server.js";

const scan = byId("scan");

// Gives { name, isInFolder, board, size, address }, and `hexes` if a module's own grid says where it lies.
export async function pictureInFolder(name, board) {
  const query = { path: editor.view.path, picture: name, ...(board === null ? {} : { board }) };
  const { size, data, hexes } = await ask("edit-picture", query);
  return { name, isInFolder: true, board, size, address: data, hexes };
}

export function pictureFromComputer(file) {
  const address = URL.createObjectURL(file);
  return new Promise((resolve, reject) => {
    const image = Object.assign(new Image(), { src: address });
    image.onload = () =>
      resolve({
        name: file.name,
        isInFolder: false,
        board: null,
        size: [image.width, image.height],
        address,
      });
    image.onerror = () =>
      reject(new Refusal([`${file.name} cannot be shown. Save it as a PNG or a JPEG, and try again.`]));
  });
}

let shown = null;
let matrix = null;

// `placing` leads from the picture's own pixels to the map. With no picture or no placing, nothing is shown.
export function showPicture(picture, placing) {
  if (picture && picture !== shown) {
    shown = picture;
    Object.assign(scan, { src: picture.address, width: picture.size[0], height: picture.size[1] });
  }
  matrix = picture && placing;
  scan.hidden = byId("scan-controls").hidden = !matrix;
  document.body.classList.toggle("tracing", Boolean(matrix));
  followCamera();
}

function followCamera() {
  if (!matrix) return;
  const { a, b, c, d, e, f } = byId("map").getScreenCTM();
  const { x, y } = scan.parentElement.getBoundingClientRect();
  scan.style.transform = new DOMMatrix([a, b, c, d, e - x, f - y]).multiply(matrix).toString();
}

byId("map").addEventListener("look", followCamera);

function fade() {
  scan.style.opacity = byId("scan-opacity").value / 100;
  document.body.classList.toggle("only-scan", !byId("shows-drawing").checked);
}

byId("scan-controls").oninput = fade;
fade();
