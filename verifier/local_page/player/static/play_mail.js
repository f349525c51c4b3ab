// Joining, receiving and sending. Each shows what the command would have printed.
import { byId, make, printed } from "./elements.js";
import { inTurn } from "./play_parts.js";
import { Refusal, takeDrops, upload } from "./server.js";

// For each option that overrides a refusal. The messages call the buttons by these names.
const OVERRIDES = { accept: "Accept", set_aside: "Set mine aside", as_is: "Send it as it is", force: "Send it anyway" };

function tell(heading, body, buttons = []) {
  const dialog = byId("told");
  const close = make("button", { id: "close", autofocus: true, onclick: () => dialog.close() }, "Close");
  const title = make("h2", { id: "told-heading" }, heading);
  dialog.replaceChildren(make("div", { className: "stacked" }, title, body, make("p", { className: "row" }, buttons, close)));
  if (!dialog.open) dialog.showModal();
  close.focus({ preventScroll: true });
  dialog.scrollTop = 0;
}

function howToSend({ mail, lines }) {
  const link = make("a", { id: "download", className: "button primary", href: mail.address, download: mail.name }, "Download the mail");
  return [
    make("p", {}, "Your orders are sealed, but nothing has gone out yet. Send the mail in either way:"),
    make(
      "ul",
      {},
      make("li", {}, make("b", {}, "Outlook: "), "download it, open it, and press Send."),
      make("li", {}, make("b", {}, "Gmail, or any other: "), "write an ordinary mail, and attach the file."),
    ),
    make("p", {}, link),
    make("p", { className: "hint" }, `It is also saved as ${mail.path}`),
    make("details", {}, make("summary", {}, "What it says"), printed(lines)),
  ];
}

export function setUpMail(watcher, showPosition, firstMail) {
  const run = (route, fields, heading, failure) =>
    inTurn(async () => {
      const answer = await watcher.change(route, fields);
      if (!answer.failed) {
        showPosition(answer);
        return tell(heading, answer.mail ? howToSend(answer) : printed(answer.lines));
      }
      const again = () => run(route, { ...fields, [answer.unless]: true }, heading, failure);
      const override = answer.unless && make("button", { id: "override", onclick: again }, OVERRIDES[answer.unless]);
      tell(failure, answer.lines.map((line) => make("p", { className: "sentence" }, line)), override || []);
    });

  const receive = (mail) => run("play-receive", { mail }, "The mail is received", "The mail was not received");

  async function receiveFiles(files) {
    for (const { path, refused } of (await upload(files)).files) {
      if (refused) throw new Refusal([refused].flat());
      await receive(path);
    }
  }

  function fieldsOf(form) {
    const named = [...form.elements].filter((each) => each.name);
    return Object.fromEntries(named.map((each) => [each.name, each.type === "checkbox" ? each.checked : each.value]));
  }

  takeDrops(receiveFiles);
  byId("mail-file").onchange = ({ target }) => receiveFiles([...target.files]).finally(() => (target.value = ""));
  if (firstMail) {
    // To open an address changes nothing, so this is asked first.
    const button = make("button", { id: "receive-it", className: "primary", onclick: () => receive(firstMail) }, "Receive it");
    tell("Receive this mail?", make("p", {}, `${firstMail} will be checked, and added to this game.`), button);
    const address = new URL(location);
    address.searchParams.delete("mail");
    history.replaceState(null, "", address);
  }

  return {
    "choose-mail": () => byId("mail-file").click(),
    accept: () => run("play-receive", { accept: true }, "You have accepted it", "Nothing was accepted"),
    dice: () => run("play-receive", {}, "The dice", "No dice were given"),
    join: (form) => run("play-join", fieldsOf(form), "You have joined", "You have not joined"),
    send: (form) => run("play-send", fieldsOf(form), "Your mail is ready", "No mail was made"),
    "use-key": (button) => run("play-use-key", { key: button.dataset.key }, "Your key", "That key cannot be used"),
  };
}
