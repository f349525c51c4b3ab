// The folder's screen. The server makes the list, with all its text escaped.
import { byId, make, notify } from "./elements.js";
import { ask, keepLooking, post, takeDrops, upload } from "./server.js";

const MANY = 9; // files, from which a search is offered
const MOST_ADDED = 60; // names in one address
let shown = "";
let added = new URLSearchParams(location.search).getAll("added");
let latest = 0;

// Says whether there is more to check.
async function showRows(...more) {
  const request = ++latest;
  const answer = await ask("folder-rows", [
    ["shown", shown],
    ...added.map((name) => ["added", name]),
    ...more,
  ]);
  if (request !== latest) return false;
  if (answer.rows !== null) {
    shown = answer.version;
    const rows = make("div", { innerHTML: answer.rows });
    filter(rows);
    update(byId("rows"), rows);
  }
  return answer.unfinished > 0;
}

async function refresh() {
  while (await showRows());
}

// A card that has not changed stays where it is, so that a click or the focus on it is not lost.
function update(list, wanted) {
  const [old, fresh] = [[...list.children], [...wanted.children]];
  for (const [index, part] of fresh.entries()) {
    if (!old[index]) list.append(part);
    else if (part.matches("section, .cards") && part.cloneNode().isEqualNode(old[index].cloneNode()))
      update(old[index], part);
    else if (!part.isEqualNode(old[index])) old[index].replaceWith(part);
  }
  for (const part of old.slice(fresh.length)) part.remove();
}

function filter(rows) {
  const cards = [...rows.querySelectorAll(".card")];
  const words = byId("search").value.toLowerCase().split(/\s+/);
  byId("finder").hidden = cards.length < MANY;
  for (const card of cards) {
    const text = card.textContent.toLowerCase();
    const isCalm = byId("only-attention").checked && !("attention" in card.dataset);
    card.hidden = cards.length >= MANY && (isCalm || !words.every((word) => text.includes(word)));
  }
  byId("no-match").hidden = !cards.length || cards.some((card) => !card.hidden);
}

async function showAdded(names) {
  added = names.slice(0, MOST_ADDED);
  byId("search").value = "";
  byId("only-attention").checked = false;
  scrollTo(0, 0);
  await showRows(["at-once", ""]);
}

async function keepLogOf(mail) {
  const { path } = await post("log-from-mail", { path: mail });
  await showAdded([...added, path]);
  await refresh();
}

async function add(files) {
  notify("Copying and checking…", "working");
  const answer = await upload(files);
  const refusals = answer.files.flatMap((file) => file.refused ?? []);
  const paths = answer.files.flatMap((file) => file.path ?? []);
  await showAdded(paths);
  const copied =
    paths.length === 1 ? `${paths[0]} is in the folder.` : `${paths.length} files are in the folder.`;
  if (!refusals.length) notify(copied);
  else notify(paths.length ? [`${copied} Not copied:`, ...refusals] : refusals, "refusal");
  await refresh();
  for (const button of document.querySelectorAll("[data-is-added]")) await keepLogOf(button.dataset.logFrom);
}

byId("rows").onclick = async ({ target }) => {
  if (target.dataset.logFrom) await keepLogOf(target.dataset.logFrom);
  if (target.dataset.choose) {
    await post("vassal-choose", JSON.parse(target.dataset.choose));
    await showRows(["at-once", ""]);
    await refresh();
  }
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
byId("search").oninput = byId("only-attention").onchange = () => filter(byId("rows"));
takeDrops(add);
showRows(["at-once", ""])
  .then(refresh)
  .then(() => keepLooking(refresh));
