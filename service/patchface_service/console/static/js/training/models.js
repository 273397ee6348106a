// A model's training report, and the list of versions.

import { confirmErasure } from "../ui/dialog.js";
import { button, counted, countedPeople, el, figures, percent } from "../ui/dom.js";
import { portrait } from "../ui/portrait.js";

const when = (model) =>
  new Date(model.created_at).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "medium" });

export function modelReport(api, model) {
  const { report } = model;
  const share = (value) => (value === null ? "unknown" : percent(value, 2));
  const findings = [
    ...report.confused.map(({ subjects }) =>
      el("li", {}, el("p.grow", {}, `${subjects.join(" and ")} are easily confused. ` +
        "If they are one person, rename one to merge them."))),
    ...report.suspects.map((suspect) => suspectLine(api, suspect, model.input)),
  ];
  return el("section.card", {},
    el("h2", {}, "Training report"),
    el("p.muted", {}, `${model.method}, trained ${when(model)} on ` +
      `${counted(report.samples, "sample")} of ${countedPeople(report.people)}.`),
    figures([
      ["Samples that these figures rest on", String(report.left_out_samples ?? "–")],
      ["Left-out samples ranked first", share(report.left_out_accuracy)],
      ["Known people expected to go unnamed", share(report.expected_fnir)],
      ["Strangers expected to be named", share(report.expected_fpir)],
    ]),
    findings.length
      ? [el("h3", {}, "Worth a second look"), el("ul.lines.scrolls", {}, findings)]
      : el("p.note.good", {}, "Nobody is confused with anybody else, and nothing looks mislabelled."));
}

function suspectLine(api, { subject, sample, looks_like }, input) {
  const remove = async () => {
    const erase = () => api.deleteSample(sample);
    if (await confirmErasure("Delete this sample?", "It is erased for good.", erase)) item.remove();
  };
  const item = el("li", {},
    sample && input !== "vector" && portrait(() => api.sampleImage(sample)),
    el("p.grow", {}, `Filed under ${subject}, but it looks like ${looks_like ?? "nobody here"}.`),
    sample && button("Delete", remove, ".quiet.danger"));
  return item;
}

export function modelHistory(api, models, refresh) {
  const activate = (label, model, pin) =>
    button(label, () => api.activate(model.id, pin).then(refresh));
  return el("section.card", {},
    el("h2", {}, "Versions"),
    el("ul.lines", {}, models.map((model) =>
      el("li", {},
        el("div.grow", {},
          el("p.name", {}, model.method),
          el("p.muted.small", {}, `${when(model)} · ${countedPeople(model.report.people)}`)),
        model.active && el("span.badge.good", {}, model.pinned ? "Active, pinned" : "Active"),
        model.active ? model.pinned && activate("Unpin", model, false) : activate("Activate", model, true)))));
}
