// Makes parts of the page. A string always goes in as text.
export const byId = (id) => document.getElementById(id);

// A property with a hyphen in its name, and "role", are set as attributes. Children that are null or false are left out.
export function make(name, properties = {}, ...children) {
  const made = document.createElement(name);
  for (const [key, value] of Object.entries(properties)) {
    if (key.includes("-") || key === "role") made.setAttribute(key, value);
    else made[key] = value;
  }
  made.append(...children.flat().filter((child) => child !== null && child !== undefined && child !== false));
  return made;
}

export function makeShape(name, attributes = {}, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) made.setAttribute(key, value);
  made.append(...children);
  return made;
}

// What a command printed.
export const printed = (lines) => make("pre", { className: "printed" }, lines.join("\n"));

const SHOWN_FOR = 6000;

// Good news goes away by itself. A "refusal" stays until it is closed, or the next notice takes its place.
export function notify(lines, kind = "done") {
  const close = make("button", { "aria-label": "Close", onclick: () => notice.remove() }, "×");
  const notice = make(
    "div",
    { className: `notice ${kind}` },
    make("p", {}, [lines].flat().join("\n")),
    close,
  );
  byId("notices").replaceChildren(notice);
  if (kind === "done") setTimeout(() => notice.remove(), SHOWN_FOR);
  return notice;
}
