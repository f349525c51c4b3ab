// Joining, receiving and sending. Each tells what the command would have printed.
import { byId, make } from "./elements.js";
import { Refusal, inTurn, takeDrops } from "./server.js";

const MOST_MEGABYTES = 100; // the server has a lower limit, but could not take in more to say so
// For each option that overrides a refusal. The messages call the buttons by these names.
const OVERRIDES = {
  accept_referee: "Accept the referee",
  set_aside: "Set mine aside",
  as_is: "Send it as it is",
  force: "Send it anyway",
};

function tell(heading, body, buttons = []) {
  const dialog = byId("told");
  const close = make("button", { id: "close", autofocus: true, onclick: () => dialog.close() }, "Close");
  const title = make("h2", { id: "told-heading" }, heading);
  dialog.replaceChildren(
    make("div", { className: "stacked" }, title, body, make("p", { className: "row" }, buttons, close)),
  );
  if (!dialog.open) dialog.showModal();
  close.focus({ preventScroll: true });
  dialog.scrollTop = 0;
}

// The server has escaped all that came from a file.
const accountOf = ({ account }) =>
  make("div", { id: "account", className: "stacked", innerHTML: account, tabIndex: 0 });

function inBase64(file) {
  return new Promise((done, failed) => {
    const reader = new FileReader();
    reader.onload = () => done(reader.result.split(",")[1] ?? "");
    reader.onerror = () => failed(new Refusal([`${file.name} cannot be read.`]));
    reader.readAsDataURL(file);
  });
}

function howToSend(answer) {
  const { mail } = answer;
  const link = make(
    "a",
    { id: "download", className: "button primary", href: mail.address, download: mail.name },
    "Download the mail",
  );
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
    make("details", {}, make("summary", {}, "What it says"), accountOf(answer)),
  ];
}

export function setUpMail(watcher, showPosition, offer, firstMail) {
  const run = (route, fields, heading, failure) =>
    inTurn(async () => {
      const answer = await watcher.change(route, fields);
      if (!answer.failed) {
        showPosition(answer);
        if (answer.is_old)
          return tell(
            "Nothing is new",
            make("p", {}, `This game already has all that is sealed in ${fields.mail}.`),
          );
        const giveAgain = () => {
          byId("told").close();
          offer(answer.again);
        };
        const buttons = answer.again
          ? make(
              "button",
              { id: "give-again", className: "primary", onclick: giveAgain },
              "Give my orders again",
            )
          : [];
        return tell(heading, answer.mail ? howToSend(answer) : accountOf(answer), buttons);
      }
      const again = () => run(route, { ...fields, [answer.unless]: true }, heading, failure);
      const override =
        answer.unless && make("button", { id: "override", onclick: again }, OVERRIDES[answer.unless]);
      tell(
        failure,
        answer.lines.map((line) => make("p", { className: "sentence" }, line)),
        override || [],
      );
    });

  const receive = (mail, more) =>
    run("play-receive", { mail, ...more }, "The mail is received", "The mail was not received");

  async function receiveFiles(files) {
    if (files.length > 1) throw new Refusal(["Receive one mail at a time, the earliest first."]);
    const [file] = files;
    if (file.size > MOST_MEGABYTES * 1e6)
      throw new Refusal([`${file.name} is too large to be a mail of this game.`]);
    await receive(file.name, { contents: await inBase64(file) });
  }

  function fieldsOf(form) {
    const named = [...form.elements].filter((each) => each.name);
    return Object.fromEntries(
      named.map((each) => [each.name, each.type === "checkbox" ? each.checked : each.value]),
    );
  }

  takeDrops(receiveFiles);
  byId("mail-file").onchange = ({ target }) =>
    receiveFiles([...target.files]).finally(() => (target.value = ""));
  if (firstMail) {
    // To open an address changes nothing, so this is asked first.
    const button = make(
      "button",
      { id: "receive-it", className: "primary", onclick: () => receive(firstMail) },
      "Receive it",
    );
    tell(
      "Receive this mail?",
      make("p", {}, `${firstMail} will be checked, and added to this game.`),
      button,
    );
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
    "set-aside": () => run("play-set-aside", {}, "They are set aside", "Nothing was set aside"),
    "use-key": (button) =>
      run("play-use-key", { key: button.dataset.key }, "Your key", "That key cannot be used"),
  };
}
