// The sheets that lie under the camera's own, and show what it looks at.
import { byId } from "./elements.js";

const SETTLED_AFTER = 250;

// To draw a large map anew takes many frames. So while the view moves, its sheets are only shifted and
// scaled.
export function followCamera(camera, isLarge) {
  const { map } = camera;
  const sheets = ["ground-sheet", "terrain-sheet", "layer-sheet"].map(byId);
  let drawn, timer;
  const view = () => {
    const { a, b, c, d, e, f } = map.getScreenCTM();
    const { x, y, width, height } = map.getBoundingClientRect();
    return { matrix: new DOMMatrix([a, b, c, d, e - x, f - y]), size: `${width} ${height}` };
  };
  const draw = () => {
    drawn = isLarge() && view();
    for (const sheet of sheets) {
      sheet.setAttribute("viewBox", map.getAttribute("viewBox"));
      sheet.style.transform = "";
    }
  };
  const settle = () => {
    timer = setTimeout(() => {
      if (camera.fingers.size) settle();
      else draw();
    }, SETTLED_AFTER);
  };
  map.addEventListener("look", () => {
    clearTimeout(timer);
    const now = drawn && view();
    if (!now || now.size !== drawn.size) return draw();
    for (const sheet of sheets) {
      sheet.style.transform = now.matrix.multiply(drawn.matrix.inverse()).toString();
    }
    settle();
  });
}
