// The active model's training report.

import { deletePhoto, largePortrait, movePhoto } from "../people/photos.js";
import { withoutApiTalk } from "../problems.js";
import { button, counted, countedPeople, el, figures, percent } from "../ui/dom.js";
import { methodName } from "./form.js";
import { when } from "./versions.js";

export function modelReport({ api, gallery }, model, refresh) {
  const { report } = model;
  const share = (value) => (value === null ? "Too few" : percent(value, 2));
  const findings = [
    ...report.confused.map(({ subjects }) =>
      el("li", {}, el("p.grow", {}, `${subjects.join(" and ")} are easily confused. ` +
        "If they are one person, open one of them under People and merge them."))),
    ...report.suspects.map((suspect) => suspectLine(api, suspect, gallery.input !== "vector", refresh)),
  ];
  const allClear = !report.warnings.length &&
    el("p.note.good", {}, "Nobody is confused with anybody else, and nothing looks mislabelled.");
  return el("section.card", {},
    el("h2", {}, "Training report"),
    el("p.muted", {}, `${methodName(model.method)}, trained ${when(model)} on ` +
      `${counted(report.samples, "sample")} of ${countedPeople(report.people)}.`),
    report.warnings.map((warning) => el("p.note.error", {}, withoutApiTalk(warning))),
    el("p", {}, "To test the model, enrolled samples were left out one at a time, " +
      "and identified as if they were new."),
    figures([
      ["Samples left out", String(report.left_out_samples ?? "–"),
        "The next two figures rest on these, and need 20."],
      ["Ranked first", share(report.left_out_accuracy), "How often the right person was the closest."],
      ["Left unnamed", share(report.expected_fnir), "How often an enrolled person did not get their name."],
      ["Strangers named", share(report.expected_fpir), "What the model was set for, not a measurement."],
    ]),
    findings.length
      ? [el("h3", {}, "Worth a second look"), el("ul.lines.scrolls.suspects", {}, findings)]
      : allClear);
}

function suspectLine(api, { subject, sample: id, looks_like }, hasPicture, refresh) {
  const offer = (label, change, style) => button(label, async () => (await change()) && refresh(), style);
  const move = () => movePhoto(api, { id, subject }, looks_like ?? "", hasPicture);
  const ways = el("div.row", {},
    offer(looks_like ? `Move to ${looks_like}` : "Move", move),
    offer("Delete", () => deletePhoto(api, { id, subject }, hasPicture), ".quiet.danger"));
  // A doubt from sign-up can be ended. What training found stays until the next training.
  const offerToKeep = ({ doubtful }) =>
    doubtful && ways.prepend(offer(`It is ${subject}`, () => api.moveSample(id, subject)));
  if (id && !looks_like) api.sample(id).then(offerToKeep, () => {});
  return el("li", {},
    id && hasPicture && largePortrait(api, id),
    el("div.stack.grow", {},
      el("p", {}, `Filed under ${subject}, but it looks like ${looks_like ?? "nobody here"}.`),
      id && ways));
}
