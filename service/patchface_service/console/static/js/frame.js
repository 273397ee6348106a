// What surrounds a section: the gallery picker, the key, the tabs, the notice and the footer.

import { call } from "./api.js";
import { listGalleries } from "./galleries.js";
import { inOwnWords } from "./problems.js";
import { el, fill } from "./ui/dom.js";

export const $ = (selector) => document.querySelector(selector);
const NO_WEIGHTS = "The weight files are missing, so fewer faces are found and named. To get them, run ";
let drawn;

export function showKey(key, mayCreate) {
  fill($("#key"), key && `${key.name} (${key.scopes.join(", ")})`);
  $("#sign-out").hidden = !key;
  $("#new-gallery").hidden = !mayCreate;
}

export function showTabs(sections, current) {
  for (const link of document.querySelectorAll("nav a")) {
    link.hidden = !sections.includes(link.hash);
    link.ariaCurrent = link.hash === current ? "page" : null;
  }
}

export function showSignedOut() {
  showKey(null, false);
  showTabs([]);
  $("#picker").hidden = $("#notice").hidden = true;
  drawn = null;
}

/** Resolves to the gallery of that name as it is now, if there is one. */
export async function showGallery(name, signal) {
  const [galleries, health] = await Promise.all([listGalleries(signal), call("GET", "health", { signal })]);
  const gallery = galleries.find((each) => each.name === name);
  const options = galleries.map((each) => [each.name, `${each.name} (${each.input}s)`]);
  // Drawing the same again would shut an open list, and drop a selection of text.
  const state = JSON.stringify([name, options, gallery?.problem, health]);
  if (state !== drawn) {
    showPicker(options, gallery);
    showHealth(health, gallery);
  }
  drawn = state;
  return gallery;
}

function showPicker(options, gallery) {
  fill($("#gallery"),
    !gallery && el("option", { value: "", disabled: true }, "Choose a gallery"),
    options.map(([value, label]) => el("option", { value }, label)));
  $("#gallery").value = gallery?.name ?? "";
  $("#picker").hidden = !options.length;
}

function showHealth({ version, detector, embedding, notice }, gallery) {
  const lacksWeights = notice && gallery && gallery.input !== "vector";
  fill($("#notice"),
    gallery?.problem && `${inOwnWords(gallery.problem)} `,
    lacksWeights && [NO_WEIGHTS, el("code", {}, "patchface weights pull"), " on the server."]);
  $("#notice").hidden = !$("#notice").textContent;
  fill($("#about"), `patchface ${version} · detector: ${detector} · embedding: ${embedding ?? "none"}`);
}
