// Starts a game from a scenario.
import { byId } from "./elements.js";
import { post } from "./server.js";

new Camera(byId("map"));

byId("start").onsubmit = async (event) => {
  event.preventDefault();
  const named = [...document.querySelectorAll("[data-side]")].map((input) => [
    input.dataset.side,
    input.value,
  ]);
  const fields = {
    path: document.body.dataset.path,
    output: byId("output").value,
    players: Object.fromEntries(named),
  };
  location.href = (await post("play-new", fields)).address;
};
