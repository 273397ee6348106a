// The frame of the page: which gallery, and which section. The address holds both.

import { askForKey, call, galleryApi, hasKey } from "./api.js";
import { createGallery } from "./galleries.js";
import { identifyView } from "./identify/view.js";
import { peopleView } from "./people/view.js";
import { trainingView } from "./training/view.js";
import { action, button, el, empty, fill, loading } from "./ui/dom.js";

const VIEWS = { "#people": peopleView, "#identify": identifyView, "#training": trainingView };
const $ = (selector) => document.querySelector(selector);
let shown = new AbortController();

async function show() {
  shown.abort();
  const { signal } = (shown = new AbortController());
  const section = location.hash in VIEWS ? location.hash : "#people";
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.hash === section ? "page" : null;
  }
  $("#failure").hidden = true;
  fill($("#view"), loading());
  let view;
  try {
    const gallery = await chooseGallery(signal);
    view = await VIEWS[section]({ gallery, api: galleryApi(gallery.name), signal, reload: show });
  } catch (error) {
    view = empty("This could not be loaded", error.message, button("Try again", show));
  }
  $("#key").hidden = !hasKey();
  if (!signal.aborted) fill($("#view"), view);
}

async function chooseGallery(signal) {
  const { galleries } = await call("GET", "galleries", { signal });
  const health = await call("GET", "health", { signal });
  const named = (name) => galleries.find((gallery) => gallery.name === name);
  const gallery =
    named(new URLSearchParams(location.search).get("gallery")) ?? named("default") ?? galleries[0];
  fill($("#gallery"), galleries.map(({ name, input }) =>
    el("option", { value: name, selected: name === gallery.name }, `${name} (${input}s)`)));
  showHealth(health, gallery);
  return gallery;
}

function showHealth({ version, detector, embedding, notice }, { problem }) {
  const text = [problem?.detail, notice].filter(Boolean).join(" ");
  Object.assign($("#notice"), { textContent: text, hidden: !text });
  fill($("#about"), `patchface ${version} · detector: ${detector} · embedding: ${embedding ?? "none"}`);
}

function open(gallery, section = location.hash) {
  history.pushState(null, "", `?${new URLSearchParams({ gallery })}${section}`);
  return show();
}

$("#gallery").onchange = (event) => open(event.target.value);
$("#new-gallery").onclick = action(async () => {
  const gallery = await createGallery();
  if (gallery) await open(gallery.name, "#people");
});
$("#key").onclick = async () => {
  if (await askForKey("The key is kept until this tab is closed.")) await show();
};
addEventListener("popstate", show);
// Otherwise a dropped photo replaces the page.
for (const type of ["dragover", "drop"]) addEventListener(type, (event) => event.preventDefault());
show();
