// The player's screen. The server answers each click with the selection, the line and its preview.
import { byId, notify } from "./elements.js";
import { HexGrid } from "./hexes.js";
import { setUpMail } from "./play_mail.js";
import { draw, fill } from "./play_parts.js";
import { ask, inTurn, post, watch } from "./server.js";

const PAUSE_IN_TYPING = 350;
const { path, mail, centres, position } = JSON.parse(byId("data").textContent);
const map = byId("map");
const line = byId("line");
const panels = document.querySelector(".panels");
const isWide = matchMedia("(min-width: 880px)");
const grid = new HexGrid(centres);
const camera = new Camera(map);
const watcher = watch(path, position.version, () => inTurn(showChanged));
let selection = {};
let typing;

function setLine(text) {
  clearTimeout(typing);
  if (line.value === text) return;
  line.value = text;
  fitLine();
}

function fitLine() {
  line.style.height = "";
  if (line.value) line.style.height = `${line.scrollHeight + 2}px`;
}

function showPreview(preview) {
  fill("preview", preview?.panel ?? "");
  draw("order", preview?.drawing);
  byId("play").disabled = !preview?.can_play;
  byId("forcing").hidden = !preview?.can_force;
}

function showChoice(answer) {
  selection = answer?.selection ?? {};
  fill("choice", answer?.panel ?? "");
  draw("choice", answer?.drawing);
}

// That is where the screen says what to do next.
function toTheTop() {
  requestAnimationFrame(() => (isWide.matches ? panels : window).scrollTo(0, 0));
}

function cancel() {
  showChoice(null);
  setLine("");
  showPreview(null);
  for (const die of document.querySelectorAll("#dice :checked")) die.checked = false;
}

// If the file was changed elsewhere, what he was typing is kept, and judged again.
function showPosition(answer, keepsLine = false) {
  watcher.version = answer.version;
  for (const [id, markup] of Object.entries(answer.panels)) fill(id, markup);
  draw("position", answer.drawing);
  const typed = keepsLine ? line.value : "";
  cancel();
  if (typed) offer(typed);
}

async function showChanged() {
  await ask("play-ready", { path });
  showPosition(await post("play-position", { path }), true);
}

// `change` makes the new selection from the one that then stands.
function select(change, click = {}) {
  return inTurn(async () => {
    const hadUnits = selection.units?.length;
    const answer = await post("play-select", { path, selection: change(selection), ...click });
    showChoice(answer);
    setLine(answer.line);
    showPreview(answer.preview);
    if (isWide.matches) requestAnimationFrame(() => byId("choice").scrollIntoView({ block: "nearest" }));
    else if (!hadUnits) scrollTo(0, 0); // the map and the selection are at the top
  });
}

function preview() {
  return inTurn(async () => {
    const text = line.value;
    const answer = text.trim() ? await post("play-preview", { path, line: text }) : null;
    if (text === line.value) showPreview(answer);
  });
}

// A button writes its line like any other click, and nothing is played until he says so.
function offer(text) {
  showChoice(null);
  setLine(text);
  return preview();
}

function play(force = false) {
  clearTimeout(typing);
  return inTurn(async () => {
    if (!line.value.trim()) return;
    const answer = await watcher.change("play-order", { line: line.value, force });
    if (answer.preview) return showPreview(answer.preview);
    showPosition(answer);
    toTheTop();
    if (answer.warnings.length) notify(answer.warnings, "warning");
  });
}

const actions = {
  ...setUpMail(watcher, showPosition, offer, mail),
  note: () => {
    cancel();
    setLine("note: ");
    line.focus();
  },
  back: () => select((now) => ({ ...now, steps: now.steps.slice(0, -1) })),
};
const ordering = (order) => select((now) => ({ ...now, order, steps: [], settings: {} }));

function onButton(button) {
  const { line: text, units, order, step, do: action } = button.dataset;
  if (text) offer(text).then(() => byId("play").focus({ preventScroll: true }));
  else if (units) select(() => ({ units: JSON.parse(units), order: order ?? "" }));
  else if (order) ordering(order);
  else if (step) select((now) => ({ ...now, order: "move", steps: [...now.steps, step] }));
  else if (action) actions[action](button);
}

function onField(field) {
  const { unit, setting, order, hex } = field.dataset;
  if (unit) {
    const { checked } = field;
    // A stack that is to take a loss is selected with nothing ticked.
    const ticked = [...document.querySelectorAll("[data-unit]:checked")].map((box) => box.dataset.unit);
    const others = (now) => now.units.filter((each) => each !== unit && ticked.includes(each));
    select((now) => ({ ...now, is_whole: false, units: checked ? [...others(now), unit] : others(now) }));
  } else if (setting) {
    const value = field.type === "checkbox" ? field.checked : JSON.parse(field.value);
    select((now) => ({ ...now, settings: { ...now.settings, [setting]: value } }));
  } else if (order !== undefined && field.value) {
    ordering(field.value);
  } else if (hex !== undefined && field.value) {
    const [x, y] = grid.centre(field.value);
    camera.keepInView([x - 40, y - 40, 80, 80]);
    select((now) => (field.id === "stack" ? {} : now), { hex: field.value });
    field.value = "";
  } else if (field.closest("#dice")) {
    const faces = [...document.querySelectorAll("#dice .row")].map(
      (row) => row.querySelector(":checked")?.value,
    );
    if (faces.every(Boolean)) offer(`roll ${faces.join(",")}`);
  }
}

panels.addEventListener(
  "click",
  ({ target }) => target.closest("button") && onButton(target.closest("button")),
);
panels.addEventListener("change", ({ target }) => onField(target));
panels.addEventListener("submit", (event) => {
  event.preventDefault();
  actions[event.target.dataset.do](event.target);
});

map.addEventListener("tap", ({ detail }) => {
  const hex = grid.at(detail.point);
  if (hex) select((now) => now, { hex, adds: detail.shiftKey });
});
map.addEventListener("pointermove", (event) => {
  const hex = event.pointerType === "mouse" && grid.at(camera.pointAt(event));
  byId("hovered").setAttribute("d", hex ? grid.outline(hex, 0.97) : "");
});
map.addEventListener("pointerleave", () => byId("hovered").setAttribute("d", ""));

line.addEventListener("input", () => {
  fitLine();
  byId("play").disabled = !line.value.trim();
  byId("forcing").hidden = true;
  clearTimeout(typing);
  typing = setTimeout(preview, PAUSE_IN_TYPING);
});
byId("order").onsubmit = (event) => {
  event.preventDefault();
  play();
};
byId("told").onclose = toTheTop;
byId("cancel").onclick = () => inTurn(cancel);
byId("force").onclick = () => play(true);
addEventListener("keydown", (event) => {
  if (byId("told").open || event.isComposing) return;
  const isFree = event.target === line || event.target === document.body;
  if (event.key === "Escape") inTurn(cancel);
  else if (event.key === "Enter" && !event.shiftKey && isFree) {
    event.preventDefault();
    play();
  }
});

showPosition(position);
