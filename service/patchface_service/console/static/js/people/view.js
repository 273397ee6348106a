import { deleteGallery } from "../galleries.js";
import { button, counted, countedPeople, el, empty, fill } from "../ui/dom.js";
import { portrait } from "../ui/portrait.js";
import { latestOnly, pause } from "../ui/timing.js";
import { enrolmentPanel } from "./enrolment.js";
import { inNaturalOrder, search } from "./names.js";
import { showPerson } from "./person.js";
import { uploadTo } from "./upload.js";

const PAGE = 48;
const REFRESH_SECONDS = 1;

export async function peopleView({ gallery, api, may, signal, open }) {
  const context = { gallery, api, may, signal, upload: uploadTo(gallery.name, api) };
  const takesPhotos = gallery.input !== "vector" && !gallery.read_only;
  const heading = el("h2");
  const query = el("input", { type: "search", placeholder: "Search", ariaLabel: "Search people" });
  const top = el("div.row.spread", {}, heading, query);
  const list = el("div.stack");
  const grid = el("ul.faces");
  const more = button("Show more", showMore);
  const nextTurn = latestOnly(signal);
  let people = [];
  let most = PAGE;

  async function refresh() {
    const turn = nextTurn();
    const now = await api.subjects();
    if (turn.aborted) return;
    // Whoever is unchanged keeps their card, or an upload would fetch every portrait again and again.
    const before = new Map(people.map((person) => [person.name, person]));
    const kept = (person) =>
      (before.get(person.name)?.samples === person.samples ? before.get(person.name) : person);
    people = now.map(kept).sort((a, b) => inNaturalOrder(a.name, b.name));
    fill(heading, countedPeople(people.length));
    top.hidden = !people.length;
    draw();
  }

  function draw() {
    const found = search(people, query.value);
    fill(grid, found.slice(0, most).map((person) => (person.card ??= card(person))));
    if (found.length) fill(list, grid, found.length > most && more);
    else fill(list, people.length ? noMatch() : nobody(gallery));
  }

  function showMore() {
    most += PAGE;
    draw();
  }

  function card({ name, samples }) {
    const firstPhoto = async () => api.sampleImage((await api.samples({ subject: name, limit: 1 }))[0].id);
    async function visit() {
      const newName = await showPerson(context, name);
      await refresh();
      const person = people.find((each) => each.name === newName);
      person?.card?.firstChild.focus({ preventScroll: newName === name });
    }
    return el("li", {}, button([
      takesPhotos && may("admin") && portrait(firstPhoto),
      el("bdi.name", {}, name),
      samples !== null && el("span.muted.small", {}, counted(samples, takesPhotos ? "photo" : "vector")),
    ], visit, ".person", { disabled: gallery.read_only || !(takesPhotos || may("admin")) }));
  }

  async function remove() {
    if (await deleteGallery({ name: gallery.name, people: people.length })) await open();
  }

  query.oninput = draw;
  await refresh();
  followUpload(context, refresh);
  return el("div.stack", {},
    gallery.read_only && el("p.note", {}, "This gallery serves an imported model, and is read-only."),
    takesPhotos && enrolmentPanel(context),
    top,
    list,
    may("admin") && el("div.row.end", {}, button("Delete gallery", remove, ".quiet.danger")));
}

/** Refreshes soon after each change, but not for each photo, and again if that fails. */
async function followUpload({ upload, signal }, refresh) {
  let isStale = upload.entries.length > 0;
  const catchUp = () => {
    isStale = false;
    return refresh().catch(() => (isStale = true));
  };
  const onChange = () => (upload.having("waiting").length ? (isStale = true) : catchUp());
  upload.addEventListener("change", onChange, { signal });
  while (await pause(REFRESH_SECONDS, signal)) if (isStale) await catchUp();
}

const noMatch = () => empty("No such name", "Nobody in this gallery matches the search.");

const nobody = ({ input }) =>
  empty("Nobody is enrolled yet", input === "vector"
    ? "Enrol vectors with the API or the command line."
    : "Add a few photos of each person. They can be identified at once.");
