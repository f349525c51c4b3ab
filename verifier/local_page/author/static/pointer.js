// Hands the mouse, a finger or the keyboard to the tool in hand.
import { byId } from "./elements.js";
import { apart, between } from "./editor_grid.js";

const SAMPLE_EVERY = 3; // units of the map, so that a quick hand skips no hex
const FINE_STEP = 14;
const ARROWS = { ArrowUp: [0, -1], ArrowDown: [0, 1], ArrowLeft: [-1, 0], ArrowRight: [1, 0] };

export class ToolPointer {
  tool = null;
  drag = null; // { id, point }, where the id is a pointer's or "keys"
  point = null;

  constructor(editor) {
    const map = byId("map");
    Object.assign(this, { editor, map });
    // Before the camera.
    map.addEventListener("pointerdown", (event) => this.onPress(event), { capture: true });
    map.addEventListener("pointermove", (event) => this.onMove(event));
    map.addEventListener("pointerup", (event) => {
      if (this.drag?.id === event.pointerId) this.finish(event);
    });
    map.addEventListener("pointercancel", () => this.cancel());
    map.addEventListener("pointerleave", () => {
      if (!this.drag) this.showCursor(null);
    });
    map.addEventListener("tap", ({ detail }) => {
      if (!this.wasGrabbed) this.tool?.tap?.(this.spot(detail.point, detail));
    });
    map.addEventListener("keydown", (event) => this.onKey(event));
    map.addEventListener("keyup", (event) => {
      if (event.key === "Shift" && this.drag?.id === "keys") this.finish(event);
    });
    addEventListener("keydown", (event) => {
      if (event.key === "Escape") this.cancel();
    });
    addEventListener("blur", () => this.cancel());
  }

  use(tool) {
    this.cancel();
    const old = this.tool;
    this.tool = tool;
    if (old !== tool) old?.putDown?.();
    this.editor.camera.isDrawing = Boolean(tool?.start);
    this.map.classList.toggle("has-tool", Boolean(tool));
    this.showCursor(null);
  }

  spot([x, y], event) {
    return { x, y, hex: this.editor.hexes.at(x, y), event };
  }

  grabs(spot) {
    return Boolean(this.tool?.start) && (this.tool.grabs?.(spot) ?? true);
  }

  onPress(event) {
    if (this.drag) return this.cancel(); // a second finger: it is a pinch
    if (event.pointerType === "touch") {
      // Or the map would take the focus after a tap, from the field that the tap has opened.
      event.preventDefault();
      this.map.focus({ preventScroll: true, focusVisible: false });
    }
    const { camera } = this.editor;
    camera.isDrawing = Boolean(this.tool?.start);
    if (event.button !== 0 || !event.isPrimary) return;
    const point = camera.pointAt(event);
    this.wasGrabbed = camera.isDrawing = this.grabs(this.spot(point, event));
    if (this.wasGrabbed) this.begin(event.pointerId, point, event);
  }

  begin(id, point, event) {
    this.drag = { id, point };
    this.tool.start(this.spot(point, event));
  }

  onMove(event) {
    const { camera } = this.editor;
    if (this.drag?.id === event.pointerId) {
      const events = event.getCoalescedEvents?.() ?? [];
      for (const each of events.length ? events : [event]) this.dragTo(camera.pointAt(each), event);
    }
    const isStroke = this.drag && this.tool.isStroke; // which shows itself, and so need not touch the page
    this.showCursor(isStroke ? null : this.spot(camera.pointAt(event), event));
  }

  dragTo(point, event) {
    const from = this.drag.point;
    const steps = Math.min(Math.ceil(apart(from, point) / SAMPLE_EVERY), 4000);
    for (let step = 1; step <= steps; step++) {
      this.tool.move?.(this.spot(between(from, point, step / steps), event));
    }
    this.drag.point = point;
  }

  finish(event) {
    const { point } = this.drag;
    this.drag = null;
    this.tool.end?.(this.spot(point, event));
  }

  cancel() {
    if (!this.drag) return;
    this.drag = null;
    this.tool.cancel?.();
  }

  // A tool's `cursor` gives the ends of the line that it would take.
  showCursor(spot) {
    const { hexes } = this.editor;
    const cursor = byId("cursor");
    const name = spot && hexes.atOrOmitted(spot.x, spot.y);
    if (spot) this.point = [spot.x, spot.y];
    if (byId("pointed").textContent !== (name ?? "")) byId("pointed").textContent = name ?? "";
    const line = spot && !this.drag && this.tool?.cursor?.(spot);
    const isOutlined = name && !this.tool?.hover && !this.tool?.cursor;
    let shape = "";
    if (line) shape = `M${line.join(" ")}`;
    else if (isOutlined) shape = hexes.outline([name]);
    if (cursor.getAttribute("d") !== shape) cursor.setAttribute("d", shape);
    cursor.classList.toggle("on-line", Boolean(line));
    if (spot) this.tool?.hover?.(spot);
  }

  onKey(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const { camera } = this.editor;
    const from = this.point ?? [camera.x, camera.y];
    if (event.key in ARROWS) {
      const point = this.stepFrom(from, ARROWS[event.key]);
      if (event.shiftKey && !this.drag && this.grabs(this.spot(from, event))) this.begin("keys", from, event);
      if (this.drag?.id === "keys") this.dragTo(point, event);
      camera.keepInView([point[0] - 40, point[1] - 40, 80, 80]);
      this.showCursor(this.spot(point, event));
    } else if ((event.key === "Enter" || event.key === " ") && !this.drag) {
      if (this.grabs(this.spot(from, event))) {
        this.begin("keys", from, event);
        this.finish(event);
      } else {
        this.tool?.tap?.(this.spot(from, event));
      }
    } else {
      return;
    }
    event.preventDefault();
  }

  // To the next hex; or a short way, for a tool that takes hexsides. Sideways, a row zigzags and keeps its
  // number.
  stepFrom(point, [right, down]) {
    const { hexes } = this.editor;
    if (this.tool?.cursor) return [point[0] + right * FINE_STEP, point[1] + down * FINE_STEP];
    const name = hexes.atOrOmitted(...point) ?? hexes.grid.centres.keys().next().value;
    if (!name) return point;
    const centre = hexes.centre(name);
    const beside = hexes.sidesOf(name).map(({ ends }) => between(centre, between(...ends), 2));
    const ahead = beside.filter(
      ([x, y]) => Math.sign(Math.round(x - centre[0])) === right && (right || (y - centre[1]) * down > 0),
    );
    const names = ahead.map((each) => hexes.atOrOmitted(...each)).filter(Boolean);
    const row = (each) => /\d{1,2}$/.exec(each)?.[0];
    return hexes.centre(names.find((each) => row(each) === row(name)) ?? names[0] ?? name);
  }
}
