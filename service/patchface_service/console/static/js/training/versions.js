// The saved models, and which of them answers.

import { button, countedPeople, el } from "../ui/dom.js";
import { methodName } from "./form.js";

const PINNING = "Training also starts by itself as people change, and its model takes over. " +
  "A pinned version stays active instead, until you unpin it or press Train. " +
  "Activating a version pins it.";

export const when = (model) =>
  new Date(model.created_at).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "medium" });

export function versionList(models, activate) {
  function line(model) {
    const { id, method, report, active, pinned } = model;
    const label = !active ? "Activate" : pinned ? "Unpin" : "Pin";
    return el("li", {},
      el("div.grow", {},
        el("p.name", {}, methodName(method)),
        el("p.muted.small", {}, `${when(model)} · ${countedPeople(report.people)}`)),
      el("div.row", {},
        report.warnings.length && el("span.badge.warning", {}, "Has a warning"),
        active && el("span.badge.good", {}, pinned ? "Active, pinned" : "Active"),
        button(label, () => activate(id, !pinned), "", { name: id })));
  }
  return el("section.card", {},
    el("h2", {}, "Versions"), el("p.muted", {}, PINNING), el("ul.lines", {}, models.map(line)));
}
