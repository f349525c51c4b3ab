// Copies a finding for a mail. Few mail programs show an SVG, so its picture is turned into a PNG here.
import { make, notify } from "./elements.js";
import { button } from "./review_panel.js";
import { Refusal } from "./server.js";

const WIDTH_IN_MAIL = 640;
const WIDEST_IN_MAIL = 900; // past this, a long line of sight is shown smaller
const SHARPNESS = 1.6; // pixels to one of the map's
const WIDEST = 2400;
const READING_TIME = 150; // in milliseconds; whoever steps on sooner has no use for it
const NOT_ALLOWED =
  "The browser did not let this page use the clipboard. Allow that, or use Save the picture.";

const blobOf = (text, type) => new Blob([text], { type });

async function pngOf(svg) {
  const image = make("img", { src: URL.createObjectURL(blobOf(svg, "image/svg+xml")) });
  await image.decode();
  const scale = Math.min(SHARPNESS, WIDEST / image.width);
  const canvas = make("canvas", { width: image.width * scale, height: image.height * scale });
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  URL.revokeObjectURL(image.src);
  const address = canvas.toDataURL("image/png");
  const chars = atob(address.split(",")[1]);
  const bytes = new Uint8Array(chars.length).map((_, index) => chars.charCodeAt(index));
  const width = image.width > WIDTH_IN_MAIL ? Math.min(image.width, WIDEST_IN_MAIL) : WIDTH_IN_MAIL;
  return {
    address,
    blob: blobOf(bytes, "image/png"),
    width,
    height: Math.round((width * image.height) / image.width),
  };
}

async function prepared(panel, which) {
  const { text, html, picture, name } = await panel.ask("review-excerpt", which);
  if (!picture) return { text, html };
  const png = await pngOf(picture);
  // Outlook goes by these attributes, and not by styles.
  const image = make("img", {
    src: png.address,
    width: png.width,
    height: png.height,
    alt: "The map at this entry",
  });
  return { text, html: html + make("p", {}, image).outerHTML, png, name };
}

async function toClipboard(parts, notice) {
  await navigator.clipboard
    .write([new ClipboardItem(parts)])
    .catch(() => Promise.reject(new Refusal([NOT_ALLOWED])));
  notify(notice);
}

// `which` is {finding} or {trust}, with its index.
export function copyButtons(panel, which) {
  let making;
  const excerpt = () => (making ??= prepared(panel, which));
  const withPicture = async () => {
    const made = await excerpt();
    if (!made.png) throw new Refusal(["This is at no place on the map, so it has no picture."]);
    return made;
  };

  async function copyAll() {
    const { text, html, png } = await excerpt();
    const parts = { "text/plain": blobOf(text, "text/plain"), "text/html": blobOf(html, "text/html") };
    const notice = png
      ? "Copied, with its picture. Paste it into your mail."
      : "Copied. Paste it into your mail.";
    await toClipboard(png ? { ...parts, "image/png": png.blob } : parts, notice);
  }

  async function copyPicture() {
    await toClipboard(
      { "image/png": (await withPicture()).png.blob },
      "The picture is copied. Paste it into your mail.",
    );
  }

  async function savePicture() {
    const { png, name } = await withPicture();
    make("a", { href: png.address, download: name }).click();
  }

  const copy = button("Copy for a mail", copyAll);
  // It is made while the finding is being read. If that is refused, the click says so.
  setTimeout(() => copy.isConnected && excerpt().catch(() => (making = undefined)), READING_TIME);
  const quiet = { className: "quiet" };
  return [
    copy,
    make(
      "span",
      {},
      button("Copy the picture", copyPicture, quiet),
      button("Save the picture", savePicture, quiet),
    ),
  ];
}
