// The folder's screen. The server makes the list, with all its text escaped.
import { byId, notify } from "./elements.js";
import { ask, keepLooking, post, takeDrops, upload } from "./server.js";

const MANY = 9; // files, from which a search is offered
const MOST_ADDED = 60; // names in one address
let shown = "";
let added = new URLSearchParams(location.search).getAll("added");
let latest = 0;

async function refresh() {
  const request = ++latest;
  const answer = await ask("folder-rows", [["shown", shown], ...added.map((name) => ["added", name])]);
  if (request !== latest) return;
  if (answer.rows !== null) {
    shown = answer.version;
    byId("rows").innerHTML = answer.rows;
    filter();
  }
  if (answer.unfinished) await refresh();
}

function filter() {
  const cards = [...document.querySelectorAll(".card")];
  const words = byId("search").value.toLowerCase().split(/\s+/);
  byId("finder").hidden = cards.length < MANY;
  for (const card of cards) {
    const text = card.textContent.toLowerCase();
    const isCalm = byId("only-attention").checked && !("attention" in card.dataset);
    card.hidden = cards.length >= MANY && (isCalm || !words.every((word) => text.includes(word)));
  }
}

async function showAdded(names) {
  added = names.slice(0, MOST_ADDED);
  byId("search").value = "";
  byId("only-attention").checked = false;
  scrollTo(0, 0);
  await refresh();
}

async function keepLogOf(mail) {
  const { path } = await post("log-from-mail", { path: mail });
  await showAdded([...added, path]);
}

async function add(files) {
  const waiting = notify("Copying and checking…", "working");
  const answer = await upload(files).finally(() => waiting.remove());
  const refusals = answer.files.flatMap((file) => file.refused ?? []);
  const paths = answer.files.flatMap((file) => file.path ?? []);
  if (refusals.length) notify(refusals, "refusal");
  else notify(paths.length === 1 ? `${paths[0]} is in the folder.` : `${paths.length} files are in the folder.`);
  await showAdded(paths);
  for (const button of document.querySelectorAll("[data-is-added]")) await keepLogOf(button.dataset.logFrom);
}

byId("rows").onclick = async ({ target }) => {
  if (target.dataset.logFrom) await keepLogOf(target.dataset.logFrom);
  if (target.id === "samples") {
    target.disabled = true;
    await post("samples").finally(() => (target.disabled = false));
    await refresh();
  }
};
byId("shortcut").onclick = async () => {
  const { path } = await post("shortcut");
  byId("next-time").replaceChildren(`Next time, double-click “${path}” in this folder.`);
};
byId("choose-files").onclick = () => byId("files").click();
byId("files").onchange = async ({ target }) => {
  const files = [...target.files];
  target.value = "";
  if (files.length) await add(files);
};
byId("search").oninput = byId("only-attention").onchange = filter;
takeDrops(add);
refresh().then(() => keepLooking(refresh));
