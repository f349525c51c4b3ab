import { ask, watch } from "./server.js";

const { path } = document.body.dataset;
if (path)
  ask("version", { path }).then(
    ({ version }) => watch(path, version, () => location.reload()),
    () => {},
  );
