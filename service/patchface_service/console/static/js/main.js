// Which gallery and which section are shown. The address holds both.

import { call, forgetKey, galleryApi, service } from "./api.js";
import { $, showGallery, showKey, showSignedOut, showTabs } from "./frame.js";
import { createGallery, missingGalleryView } from "./galleries.js";
import { identifyView } from "./identify/view.js";
import { allowedBy, signInView } from "./keys.js";
import { peopleView } from "./people/view.js";
import { trainingView } from "./training/view.js";
import { action, button, clearBanners, empty, fill, loading } from "./ui/dom.js";
import { pause } from "./ui/timing.js";

const SECTIONS = {
  "#people": { scope: "enroll", view: peopleView },
  "#identify": { scope: "identify", view: identifyView },
  "#training": { scope: "admin", view: trainingView },
};
const RECHECK_SECONDS = 5;
let shown = new AbortController();
let isSignedIn = false;

async function show() {
  shown.abort();
  const { signal } = (shown = new AbortController());
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  clearBanners();
  fill($("#view"), loading());
  const view = await section(signal).catch(failureView);
  if (signal.aborted) return;
  fill($("#view"), view);
  $("#view [type=password]")?.focus();
}

async function section(signal) {
  isSignedIn = false;
  const { key } = await call("GET", "key", { signal });
  isSignedIn = true;
  const may = allowedBy(key);
  const allowed = Object.keys(SECTIONS).filter((hash) => may(SECTIONS[hash].scope));
  const current = allowed.includes(location.hash) ? location.hash : allowed[0];
  showKey(key, may("admin") && !key?.gallery);
  showTabs(allowed, current);

  const name = new URLSearchParams(location.search).get("gallery") || key?.gallery || "default";
  const gallery = await showGallery(name, signal);
  if (!gallery) return missingGalleryView(name, key, may, open);
  keepCurrent(gallery, signal);
  return SECTIONS[current].view({ gallery, api: galleryApi(name), may, signal, open });
}

function failureView(error) {
  if (error.status !== 401) {
    return empty("This could not be loaded", error.message, button("Try again", show));
  }
  showSignedOut();
  return signInView(error, show);
}

/** Others use the service too. So a notice goes when its cause has, and a deleted gallery says so. */
async function keepCurrent(gallery, signal) {
  while (await pause(RECHECK_SECONDS, signal)) {
    const now = await showGallery(gallery.name, signal).catch(() => gallery);
    if (!now) return show();
    Object.assign(gallery, now);
  }
}

/** With no gallery, the key's own or the default. */
function open(gallery, hash = location.hash) {
  history.pushState(null, "", `?${new URLSearchParams(gallery && { gallery })}${hash}`);
  return show();
}

$("#gallery").onchange = (event) => open(event.target.value);
$("#new-gallery").onclick = action(async () => {
  const gallery = await createGallery();
  if (gallery) await open(gallery.name, "#people");
});
$("#sign-out").onclick = () => {
  forgetKey();
  // A fresh page holds no photo and no name of the one who left.
  location.reload();
};
service.addEventListener("locked", () => isSignedIn && show());
service.addEventListener("answered", () => clearBanners("[data-code=unreachable]"));
addEventListener("popstate", show);
// Otherwise a dropped photo replaces the page.
for (const type of ["dragover", "drop"]) addEventListener(type, (event) => event.preventDefault());
show();
