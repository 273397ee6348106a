import { action, el, empty, fill, loading } from "../ui/dom.js";
import { acceptDrops, IMAGES, pickButton, webcamButton } from "../ui/files.js";
import { showResult } from "./result.js";

export function identifyView({ gallery, api, signal }) {
  if (gallery.input === "vector") {
    return empty("This gallery takes vectors", "Identify them with the API or the command line.");
  }
  if (!gallery.people) {
    const link = el("a.button", { href: "#people" }, "Add people");
    return empty("Nobody to look for yet", "Enrol someone first.", link);
  }
  const result = el("div", { hidden: true });
  let asking = new AbortController();

  async function take([picked]) {
    if (!picked) throw new Error("That folder is empty.");
    asking.abort();
    const own = (asking = new AbortController());
    fill(result, loading("Identifying…")).hidden = false;
    zone.classList.add("compact");
    try {
      await showResult(result, api, picked.file, own.signal);
    } catch (error) {
      if (!own.signal.aborted) result.hidden = true;
      throw error;
    }
  }

  const zone = el("section.dropzone", {},
    el("h2", {}, "Who is this?"),
    el("p", {}, "Drop or paste a photo. Sunglasses, masks and scarves are welcome."),
    el("div.row.centred", {},
      pickButton("Choose a photo", { accept: IMAGES }, take, ".primary"),
      webcamButton(take)));
  acceptDrops(zone, take, signal);
  addEventListener("paste", action(({ clipboardData: { files } }) =>
    files.length && take([{ file: files[0] }])), { signal });
  return el("div.stack", {}, zone, result);
}
