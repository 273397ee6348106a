// The running job's progress, or how the last one ended.

import { inOwnWords, withoutApiTalk } from "../problems.js";
import { button, el, fill, percent } from "../ui/dom.js";

export const isUnfinished = ({ status }) => status === "queued" || status === "running";
// The others complete an erasure, or would only start again.
export const isCancellable = (job) => isUnfinished(job) && job.reason === "requested";

export function jobPanel(cancel) {
  const status = el("p.grow", { role: "status" });
  const controls = el("div");
  const cancelButton = button("Cancel", cancel, "", { name: "train" });
  const bar = el("progress", { ariaLabel: "Training" });
  const element = el("div.stack", {}, el("div.row.spread", {}, status, controls), bar);
  // An ending is news only to whoever saw the job under way, and a failure until something else is done.
  const watched = new Set();
  const dismissed = new Set();
  let latest;

  function say(words, tone, progress, canCancel) {
    status.className = `grow ${tone}`;
    fill(status, words);
    Object.assign(bar, { value: progress ?? 0, hidden: progress === undefined });
    fill(controls, canCancel && cancelButton);
    element.hidden = !words;
  }

  function show(jobs, models) {
    const unfinished = jobs.filter(isUnfinished);
    [latest] = jobs;
    for (const { id } of unfinished) watched.add(id);
    const current = unfinished.at(-1);
    if (current) {
      return say(underWay(current, unfinished.length - 1), "muted", current.progress, isCancellable(current));
    }
    const isNews = latest && !dismissed.has(latest.id) &&
      (watched.has(latest.id) || latest.status === "failed");
    return isNews ? say(...ending(latest, models)) : say("", "muted");
  }

  return {
    element,
    show,
    watch: ({ id }) => watched.add(id),
    dismiss: () => dismissed.add(latest?.id),
    showOutage: (error) => say(`${error.message} Trying again…`, "note warning"),
  };
}

function underWay({ status, reason, progress }, behind) {
  const why = {
    requested: "",
    erasure: " It removes deleted data from the model, so it cannot be cancelled.",
  }[reason] ?? " It started by itself, to bring the model up to date.";
  const state = status === "queued" ? "Waiting to train…" : `Training… ${percent(progress)}.`;
  return `${state}${why}${behind ? ` ${behind} more will follow.` : ""}`;
}

function ending({ status, error, warnings, model: id }, models) {
  if (status === "cancelled") return ["The training was cancelled.", "muted"];
  if (status === "failed") return [`The last training failed. ${inOwnWords(error)}`, "note error"];
  const model = models.find((each) => each.id === id);
  if (!model?.active) return ["The training has ended, but another version is active.", "muted"];
  if (!warnings.length) return ["The new model is active.", "note good"];
  const own = warnings.filter((warning) => !model.report.warnings.includes(warning)).map(withoutApiTalk);
  const advice = model.report.warnings.length &&
    `Read its report below${models.length > 1 ? ", and consider activating an earlier version" : ""}.`;
  const sentences = ["The new model is active, but something is wrong.", ...own, advice];
  return [sentences.filter(Boolean).join(" "), "note warning"];
}
