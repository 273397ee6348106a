import { action, button, el, empty, fill, loading } from "../ui/dom.js";
import { acceptDrops, IMAGES, pickButton, webcamButton } from "../ui/files.js";
import { latestOnly } from "../ui/timing.js";
import { clipResult, CLIPS, isClip } from "./clip.js";
import { showLive } from "./live.js";
import { photoResult } from "./result.js";

export function identifyView(context) {
  const { gallery, may, signal } = context;
  if (gallery.input === "vector") {
    return empty("This gallery takes vectors", "Identify them with the API or the command line.");
  }
  if (!gallery.people) {
    const link = may("enroll") && el("a.button", { href: "#people" }, "Add people");
    return empty("Nobody to look for yet", "Somebody must be enrolled first.", link);
  }
  const result = el("div");
  const nextTurn = latestOnly(signal);

  /** Whatever was shown or under way ends, and a failure leaves nothing behind. */
  async function begin(words, work) {
    const turn = nextTurn();
    fill(result, loading(words));
    zone.classList.add("compact");
    try {
      await work(turn);
    } catch (error) {
      if (!turn.aborted) fill(result);
      throw error;
    }
  }

  function take([picked]) {
    if (!picked) throw new Error("That folder is empty.");
    return begin("Identifying…", async (turn) => {
      const answer = await (isClip(picked.file) ? clipResult : photoResult)(context, picked.file, turn);
      if (!turn.aborted) fill(result, answer);
    });
  }

  function stop() {
    nextTurn();
    fill(result);
  }
  const goLive = () => begin("Starting the webcam…", (turn) => showLive(result, context, turn, stop));

  const zone = el("section.dropzone", {},
    el("h2", {}, "Who is this?"),
    el("p", {}, "Drop or paste a photo or a clip. Sunglasses, masks and scarves are welcome."),
    el("div.row.centred", {},
      pickButton("Choose a photo", { accept: IMAGES }, take, ".primary"),
      pickButton("Choose a clip", { accept: CLIPS }, take),
      webcamButton(take),
      button("Live view", goLive, "", { name: "live" })));
  acceptDrops(zone, take, signal);
  addEventListener("paste", action(({ clipboardData: { files } }) =>
    files.length && take([{ file: files[0] }])), { signal });
  return el("div.stack", {}, zone, result);
}
