// The form for a new scenario. The map suggests the game, and the game suggests the sides.
import { byId, make } from "./elements.js";
import { link, post } from "./server.js";

const form = byId("new-scenario");
const { title, map, rules, first, second, turns } = form.elements;

function suggestSides() {
  const sides = JSON.parse(rules.selectedOptions[0].dataset.sides);
  byId("side-names").replaceChildren(...sides.map((value) => make("option", { value })));
  Object.assign(byId("usual-sides"), {
    textContent: `The game's own sides are: ${sides.join(", ")}.`,
    hidden: sides.length <= 2,
  });
  // Typed text stays.
  for (const [index, field] of [first, second].entries()) field.defaultValue = sides[index];
}

function suggestGame() {
  rules.value = map.selectedOptions[0].dataset.game;
  suggestSides();
}

if (map) {
  map.onchange = suggestGame;
  rules.onchange = suggestSides;
  byId("swap-sides").onclick = () => ([first.value, second.value] = [second.value, first.value]);
  form.onsubmit = async (event) => {
    event.preventDefault();
    const fields = Object.fromEntries(
      [title, map, rules, first, second, turns].map((each) => [each.name, each.value]),
    );
    const { path } = await post("new-scenario", fields);
    location.assign(`${link("edit", { path })}#tab-units`);
  };
  suggestGame();
}
