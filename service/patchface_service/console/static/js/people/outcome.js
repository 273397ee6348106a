// An upload's progress, and what became of each file.

import { preview } from "../api.js";
import { inOwnWords } from "../problems.js";
import { scaled } from "../ui/boxes.js";
import { button, counted, el, fill, listed, refocus } from "../ui/dom.js";
import { cutOut, lazyPortrait } from "../ui/portrait.js";
import { nameKey } from "./names.js";
import { remedies } from "./remedies.js";

export function outcomeCard(context) {
  const { upload, signal } = context;
  const status = el("p.grow", { role: "status" });
  const controls = el("div.row");
  const bar = el("progress", { ariaLabel: "Enrolment" });
  const without = el("p.note.warning");
  const list = el("ul.lines.scrolls.outcomes");
  const card = el("section.card", { ariaLabel: "Upload" },
    el("div.row.spread", {}, status, controls), bar, without, list);
  const stop = button("Stop", () => upload.stop());
  const resume = button("Send the rest", () => upload.send(upload.having("unsent")), ".primary");
  const dismiss = button("Dismiss", () => upload.clear(), ".quiet");
  const lines = new Map();

  function draw(changed) {
    const focused = card.contains(document.activeElement) && document.activeElement;
    for (const entry of changed) {
      lines.get(entry)?.remove();
      const needsWords = ["skipped", "unsent"].includes(entry.state) || entry.warnings.length;
      if (needsWords) lines.set(entry, list.appendChild(line(entry, context)));
    }
    const [total, waiting] = [upload.entries.length, upload.having("waiting").length];
    const lacking = waiting ? [] : withoutPhoto(upload);
    Object.assign(bar, { max: total || 1, value: total - waiting, hidden: !waiting });
    fill(status, waiting ? progress(upload, total - waiting + 1) : summary(upload));
    fill(without, `No photo was enrolled for ${listed(lacking)}.`).hidden = !lacking.length;
    fill(controls, waiting ? stop : [upload.having("unsent").length && resume, dismiss]);
    list.hidden = !list.children.length;
    card.hidden = !total;
    const lostFocus = focused && (!focused.isConnected || card.hidden);
    if (lostFocus) refocus({}, card.hidden ? card.parentElement : card);
  }

  upload.addEventListener("change", ({ detail }) => draw(detail), { signal });
  draw(upload.entries);
  return card;
}

const progress = ({ entries, isRetrying }, current) =>
  `Enrolling ${current} of ${entries.length}…${isRetrying ? " It did not arrive. Trying again." : ""}`;

function summary(upload) {
  const count = (state) => upload.having(state).length;
  const others = {
    "already there": count("known"),
    "skipped": count("skipped"),
    "not sent": count("unsent"),
    "removed again": count("removed"),
  };
  const parts = Object.entries(others).map(([words, number]) => (number ? `, ${number} ${words}` : ""));
  const doubts = upload.entries.filter(({ warnings }) => warnings.length).length;
  const request = doubts ? ` Please check ${doubts}.` : "";
  return `Enrolled ${counted(count("added"), "photo")}${parts.join("")}.${request}`;
}

function withoutPhoto(upload) {
  const enrolled = new Set(upload.having("added", "known").map(({ subject }) => nameKey(subject)));
  const names = new Set(upload.entries.map(({ subject }) => subject).filter(Boolean));
  return [...names].filter((name) => !enrolled.has(nameKey(name)));
}

function line(entry, context) {
  const { label, state, subject, reason, warnings } = entry;
  const ways = remedies(entry, context);
  const words = state === "unsent" ? `Not sent. ${reason}`
    : reason ?? `Enrolled as ${subject}. ${warnings.map(inOwnWords).join(" ")}`;
  const hasPicture = ways.length || ["no_face", "duplicate_image"].includes(entry.error?.code);
  return el("li", {},
    hasPicture && lazyPortrait(() => picture(entry)),
    el("div.grow", {}, el("p.name", {}, label), el("p.muted.small", {}, words)),
    ways.length && el("div.row", {}, ways.map(([words, work]) => button(words, work))));
}

/** The face that was enrolled, or the whole of a photo that was not. */
async function picture({ file, sample, error }) {
  const { bitmap, scale } = await preview(file);
  return cutOut(bitmap, !error && sample.box ? scaled(sample.box, scale) : null);
}
