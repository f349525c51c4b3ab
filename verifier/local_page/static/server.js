// Talks to verifier. Every address is relative, and so keeps the token.
import { notify } from "./elements.js";

const POLL_EVERY = 1000;
const MOST_FAILURES = 3; // a request is lost now and then, as when the computer wakes
const MOST_FILES = 900; // these two keep a drop within what the server takes
const MOST_MEGABYTES = 250;
const SLOW_AFTER = 300;
const WORKING = "Replaying the game, and drawing each step. A long game takes some seconds…";
const STOPPED = "verifier has stopped, so this page can do nothing more. Run verifier open again.";

// The command's own message. One that nobody catches is shown as a notice.
export class Refusal extends Error {
  constructor(lines) {
    super(lines.join("\n"));
    this.lines = lines;
  }
}

addEventListener("unhandledrejection", (event) => {
  if (!(event.reason instanceof Refusal)) return;
  event.preventDefault();
  notify(event.reason.lines, "refusal");
});

// The browser keeps this page on the screen until the next has been made, which for a long game takes seconds.
let working;
export function sayIfSlow() {
  working = setTimeout(() => notify(WORKING, "working"), SLOW_AFTER);
}
addEventListener("click", (event) => {
  const isHere = !(event.ctrlKey || event.metaKey || event.shiftKey || event.defaultPrevented);
  if (isHere && event.target.closest("a[href^='review?']:not([aria-current])")) sayIfSlow();
});
addEventListener("pagehide", () => {
  clearTimeout(working);
  document.querySelector(".notice.working")?.remove();
});

export const link = (route, query = {}) => `${route}?${new URLSearchParams(query)}`;

async function answerTo(address, settings = {}) {
  const headers = { Accept: "application/json", ...settings.headers };
  const response = await fetch(address, { ...settings, headers }).catch(() => null);
  if (!response) throw new Refusal([STOPPED]);
  if (response.headers.get("Content-Type") !== "application/json") throw new Refusal([await response.text()]);
  const answer = await response.json();
  if (answer.refused) throw new Refusal(answer.refused);
  return answer;
}

export const ask = (route, query) => answerTo(link(route, query));

export const post = (route, fields = {}) =>
  answerTo(route, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(fields),
  });

// Copies files into the folder, and never over one. Gives {files: [{name, path, refused}]}, in their order.
export function upload(files) {
  if (files.length > MOST_FILES || files.reduce((sum, file) => sum + file.size, 0) > MOST_MEGABYTES * 1e6) {
    const limit = `${MOST_FILES} files or ${MOST_MEGABYTES} MB`;
    return Promise.reject(
      new Refusal([`That is past the limit of ${limit} at a time. Copy them into the folder yourself.`]),
    );
  }
  const body = new FormData();
  for (const file of files) body.append("files", file, file.pathInDrop ?? file.name);
  return answerTo("upload", { method: "POST", body });
}

// Those of a dropped folder, at every depth, but for hidden ones.
async function filesIn(folder) {
  const reader = folder.createReader();
  const files = [];
  while (files.length <= MOST_FILES) {
    const entries = await new Promise((done, failed) => reader.readEntries(done, failed));
    if (!entries.length) break;
    for (const entry of entries.filter(({ name }) => !name.startsWith("."))) {
      if (entry.isDirectory) files.push(...(await filesIn(entry)));
      else
        files.push(
          Object.assign(await new Promise((done, failed) => entry.file(done, failed)), {
            pathInDrop: entry.fullPath.slice(1),
          }),
        );
    }
  }
  return files;
}

// Calls `onFiles` with whatever is dropped on the page. Meanwhile the body has the class "dropping".
export function takeDrops(onFiles) {
  const hasFiles = (event) => event.dataTransfer.types.includes("Files");
  addEventListener("dragover", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    document.body.classList.add("dropping");
  });
  addEventListener("dragleave", (event) => event.relatedTarget || document.body.classList.remove("dropping"));
  addEventListener("drop", async (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    document.body.classList.remove("dropping");
    const items = [...event.dataTransfer.items].filter((item) => item.kind === "file");
    const found = items.map((item) =>
      item.webkitGetAsEntry()?.isDirectory ? filesIn(item.webkitGetAsEntry()) : item.getAsFile(),
    );
    const files = (await Promise.all(found)).flat();
    if (files.length) await onFiles(files, event);
  });
}

// Runs `look` again and again while the page is in view, until it has been refused several times running.
export async function keepLooking(look) {
  let took = 0;
  let failures = 0;
  for (;;) {
    // A large folder is asked about less often, so that the computer is left mostly idle.
    await new Promise((done) => setTimeout(done, POLL_EVERY + Math.min(4 * took, 4 * POLL_EVERY)));
    const start = performance.now();
    try {
      if (!document.hidden) await look();
      failures = 0;
    } catch (error) {
      if (!(error instanceof Refusal) || ++failures === MOST_FAILURES) throw error;
    }
    took = performance.now() - start;
  }
}

// Calls `onChange(version)` when the file differs from the version shown. Make the screen's own changes
// through `change`, whose answer must give the new version, so that they are not taken for somebody else's.
export function watch(path, version, onChange) {
  let changes = 0;
  let pending = 0;
  const watcher = {
    version,
    async change(route, fields = {}) {
      changes++;
      pending++;
      try {
        const answer = await post(route, { path, version: watcher.version, ...fields });
        watcher.version = answer.version ?? watcher.version;
        return answer;
      } finally {
        pending--;
      }
    },
  };
  keepLooking(async () => {
    if (pending) return;
    const before = changes;
    const now = await ask("version", { path });
    if (before !== changes || now.version === watcher.version) return;
    watcher.version = now.version;
    await onChange(now.version);
  });
  return watcher;
}

let last = Promise.resolve();
let waiting = 0;

// Each request builds on the answer to the one before, so they go one at a time.
export function inTurn(work) {
  waiting++;
  document.body.ariaBusy = "true";
  const done = last.then(work).finally(() => {
    if (--waiting === 0) document.body.ariaBusy = "false";
  });
  last = done.catch(() => {});
  return done.then((result) => result); // a promise of its own, so that a refusal is still shown
}
