import { deleteGallery } from "../galleries.js";
import { button, counted, countedPeople, el, empty, fill } from "../ui/dom.js";
import { portrait } from "../ui/portrait.js";
import { enrolmentPanel } from "./enrolment.js";
import { showPerson } from "./person.js";

const PAGE = 48;
const NATURAL = new Intl.Collator(undefined, { numeric: true });

export async function peopleView({ gallery, api, signal, reload }) {
  const hasPhotos = gallery.input !== "vector" && !gallery.read_only;
  const heading = el("h2");
  const search = el("input", { type: "search", placeholder: "Search", ariaLabel: "Search people" });
  const top = el("div.row.spread", {}, heading, search);
  const list = el("div.stack");
  let subjects = [];

  async function refresh() {
    subjects = (await api.subjects()).sort((a, b) => NATURAL.compare(a.name, b.name));
    fill(heading, countedPeople(subjects.length));
    top.hidden = !subjects.length;
    draw();
  }

  function draw() {
    const wanted = search.value.trim().toLowerCase();
    const waiting = subjects.filter(({ name }) => name.toLowerCase().includes(wanted));
    if (!waiting.length) return fill(list, subjects.length ? noMatch() : nobody(gallery));
    const grid = el("ul.faces");
    const showMore = () => {
      grid.append(...waiting.splice(0, PAGE).map(card));
      more.hidden = !waiting.length;
    };
    const more = button("Show more", showMore);
    showMore();
    return fill(list, grid, more);
  }

  function card({ name, samples }) {
    const firstPhoto = async () =>
      api.sampleImage((await api.samples({ subject: name, limit: 1 }))[0].id);
    const open = async () => {
      if (await showPerson(api, name, hasPhotos)) await refresh();
    };
    const person = button([
      hasPhotos && portrait(firstPhoto),
      el("bdi.name", { title: name }, name),
      samples !== null && el("span.muted.small", {}, counted(samples, hasPhotos ? "photo" : "vector")),
    ], open, ".person");
    person.disabled = gallery.read_only;
    return el("li", {}, person);
  }

  async function remove() {
    if (await deleteGallery({ name: gallery.name, people: subjects.length })) await reload();
  }

  search.oninput = draw;
  await refresh();
  return el("div.stack", {},
    gallery.read_only && el("p.note", {}, "This gallery serves an imported model, and is read-only."),
    hasPhotos && enrolmentPanel(api, signal, refresh),
    top,
    list,
    el("div.row.end", {}, button("Delete gallery", remove, ".quiet.danger")));
}

const noMatch = () => empty("No such name", "Nobody in this gallery matches the search.");

const nobody = ({ input }) =>
  empty("Nobody is enrolled yet", input === "vector"
    ? "Enrol vectors with the API or the command line."
    : "Add a few photos of each person. They can be identified at once.");
