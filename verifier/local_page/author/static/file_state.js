// The top of the editor: what is saved, and what to do if it cannot be.
import { byId, make, notify } from "./elements.js";

export function showFileState({ title, unsaved, undo, redo, changed_elsewhere: changed }) {
  byId("heading").textContent = title;
  byId("saved-state").textContent = unsaved.length ? "Not saved yet" : "All saved";
  byId("saved-state").classList.toggle("unsaved", unsaved.length > 0);
  byId("save").disabled = !unsaved.length;
  Object.assign(byId("undo"), { disabled: !undo, title: undo ? `Undo ${undo} (Ctrl+Z)` : "" });
  Object.assign(byId("redo"), { disabled: !redo, title: redo ? `Redo ${redo} (Ctrl+Y)` : "" });
  byId("conflict").hidden = !changed.length;
  const isEdited = changed.some((name) => unsaved.includes(name));
  byId("conflict-words").textContent = isEdited
    ? `${changed.join(" and ")} was changed by something else while you were working on it. ` +
      "Yours cannot be saved over that."
    : `${changed.join(" and ")} has been removed, or can no longer be read. This is how it was before.`;
}

export const confirmDrop = () => confirm("Drop all that you have done since the last save?");

export function offerCopy(why, saveCopy) {
  const notice = notify(["Nothing was saved.", why], "refusal");
  notice.lastChild.before(make("button", { className: "offer", onclick: saveCopy }, "Save mine as a copy"));
}

export function offerToDrop(drop) {
  const notice = notify("Here is your work as you left it. It is not saved yet.", "lasting");
  const onclick = async () => {
    if (!confirmDrop()) return;
    await drop();
    notice.remove();
  };
  notice.lastChild.before(make("button", { className: "offer", onclick }, "Drop it"));
  addEventListener("pointerdown", ({ target }) => {
    if (!notice.contains(target)) notice.remove();
  });
}

// For when the server has gone, and the work with it.
export function offerDownloads(texts) {
  const links = Object.entries(texts).map(([path, text]) => {
    const name = path.split(/[\\/]/).at(-1);
    return make(
      "a",
      { className: "button primary", download: name, href: URL.createObjectURL(new Blob([text])) },
      `Download ${name}`,
    );
  });
  byId("downloads").replaceChildren(...links);
  byId("stopped").hidden = !links.length;
}
