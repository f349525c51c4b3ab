// The lint: its list, and its marks on the map.
import { byId, make, makeShape } from "./elements.js";
import { between } from "./editor_grid.js";

const counted = (count, word) => (count ? [`${count} ${word}${count === 1 ? "" : "s"}`] : []);

function markOf(finding, hexes) {
  const rings = [];
  const names = [...finding.hexes];
  for (const side of finding.hexsides) {
    const ends = hexes.endsOf(side);
    if (ends) rings.push(`M${between(...ends)}m-24 0a24 24 0 1 0 48 0a24 24 0 1 0-48 0`);
    else names.push(...side);
  }
  return makeShape("path", {
    class: `lint-mark ${finding.severity}`,
    d: hexes.outline(names, 0.92) + rings.join(""),
  });
}

let wasToggled = false;
byId("problem-count").onclick = () => (wasToggled = true);

export function showProblems(editor, onChoice) {
  const { findings, finding_count: count } = editor.view;
  const marks = findings.map((finding) => markOf(finding, editor.hexes));
  const items = findings.map((finding, index) => {
    const choose = () => {
      items.forEach((item, at) => {
        if (at === index) item.setAttribute("aria-current", "true");
        else item.removeAttribute("aria-current");
      });
      marks.forEach((mark, at) => mark.classList.toggle("current", at === index));
      onChoice(finding);
    };
    const remove = () => editor.edit("remove", { document: finding.document, at: finding.at }, { findings });
    return make(
      "li",
      { className: `finding ${finding.severity}` },
      make(
        "button",
        { className: "message", onclick: choose },
        make("span", { className: "severity" }, finding.severity),
        " ",
        finding.message,
      ),
      finding.can_remove && make("button", { className: "remove", onclick: remove }, finding.remove_words),
    );
  });
  const unlisted = count.errors + count.others - findings.length;
  byId("lint-marks").replaceChildren(...marks);
  byId("problem-list").replaceChildren(
    ...items,
    ...(unlisted ? [make("li", { className: "hint" }, `and ${unlisted} more`)] : []),
  );
  const words = [...counted(count.errors, "error"), ...counted(count.others, "warning")].join(", ");
  const first = words && make("span", { className: "first" }, findings[0].message);
  byId("problem-count").replaceChildren(words ? `Problems: ${words}` : "✓ No problems found", first);
  byId("problem-count").classList.toggle("error", count.errors > 0);
  byId("problem-count").classList.toggle("warning", !count.errors && count.others > 0);
  byId("problems").classList.toggle("none", !words);
  // A scenario has warnings until it is finished, and its forms need the room.
  if (!wasToggled) byId("problems").open = editor.view.kind === "map" || count.errors > 0;
}
