import { byId, make, printed } from "./elements.js";
import { post, Refusal, sayIfSlow, takeDrops, upload } from "./server.js";

const choices = () => ({
  path: document.body.dataset.path,
  ...Object.fromEntries(["scenario", "module", "mapping"].map((kind) => [kind, byId(kind).value])),
});

byId("use").onclick = async () => {
  const { next } = await post("vassal-choose", choices());
  byId("use").textContent = "Judging…";
  sayIfSlow();
  location.assign(next);
};

byId("draft").onclick = async () => {
  const { lines, chosen, next } = await post("vassal-draft", choices());
  for (const [kind, name] of Object.entries(chosen)) {
    if (name && byId(kind).value !== name) byId(kind).append(new Option(name, name, true, true));
  }
  byId("drafted").replaceChildren(
    printed(lines),
    make("a", { className: "button primary", href: next }, "Fill it in on the map"),
  );
};

takeDrops(async (files) => {
  const refusals = (await upload(files)).files.flatMap((file) => file.refused ?? []);
  if (refusals.length) throw new Refusal(refusals);
  location.reload();
});
