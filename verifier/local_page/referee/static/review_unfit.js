// Takes back the choice for which a mapping is refused.
import { byId } from "./elements.js";
import { watch } from "./server.js";

const { path, version } = document.body.dataset;
const watcher = watch(path, version, () => location.reload());

byId("drop-choice").onclick = async () => {
  await watcher.change("review-drop-choice");
  location.reload();
};
