import { button, el, empty, field, fill, percent, report, select } from "../ui/dom.js";
import { modelHistory, modelReport } from "./models.js";

const IMAGE_METHODS = [
  ["ensemble", "Ensemble (recommended)"],
  ["adaptive-lre", "Adaptive-LRE"],
  ["boosted-lre", "Boosted LRE"],
  ["lre", "LRE"],
];
const GENERAL_METHODS = [["mct", "MCT"], ["src", "SRC"]];
const RATES = [[0.01, "1 in 100"], [0.001, "1 in 1,000"], [0.0001, "1 in 10,000"]];
const isUnfinished = ({ status }) => status === "queued" || status === "running";

export async function trainingView({ gallery, api, signal }) {
  if (!gallery.people) {
    const link = el("a.button", { href: "#people" }, "Add people");
    return empty("Nothing to train on", "Enrol someone first.", link);
  }
  const methods = [...(gallery.input === "vector" ? [] : IMAGE_METHODS), ...GENERAL_METHODS];
  // The form starts from the active model, so that training again never loosens it unasked.
  const last = (await api.models()).find((model) => model.active);
  const method = selectFrom(methods, last?.method, last?.method);
  const fpir = selectFrom(RATES, last?.params.fpir, last && percent(last.params.fpir, 4));
  const models = el("div.stack");
  const job = jobPanel(api);
  let timer, shownJobs;

  async function showModels() {
    const versions = await api.models();
    const active = versions.find((model) => model.active);
    fill(models,
      active ? modelReport(api, active) : untrained(),
      versions.length > 0 && !gallery.read_only && modelHistory(api, versions, showModels));
  }

  // Jobs also start by themselves, so this goes on while the section is open.
  async function poll() {
    const jobs = await api.latestJobs(signal);
    const unfinished = jobs.findLast(isUnfinished);
    const finishedJobs = jobs.filter((each) => !isUnfinished(each)).map(({ id }) => id).join();
    if (finishedJobs !== shownJobs) await showModels();
    shownJobs = finishedJobs;
    job.show(unfinished ?? jobs[0]);
    clearTimeout(timer);
    timer = setTimeout(() => poll().catch(report), unfinished ? 400 : 3000);
  }

  async function train() {
    job.show(await api.train({ method: method.value, params: { fpir: Number(fpir.value) } }));
    await poll();
  }

  await poll();
  return el("div.stack", {},
    !gallery.read_only && el("section.card", {},
      el("h2", {}, "Train a model"),
      el("p.muted", {}, "Training learns which parts of these faces to trust, and when to call " +
        "someone a stranger. Identification carries on meanwhile."),
      el("div.row.fields", {},
        field("Method", method),
        field("Strangers wrongly named", fpir),
        button("Train", train, ".primary")),
      job.element),
    models);
}

function selectFrom(options, value = options[0][0], label) {
  const isListed = options.some(([listed]) => listed === value);
  return Object.assign(select(isListed ? options : [...options, [value, label]]), { value });
}

const untrained = () =>
  empty("Not trained yet", "People can be identified already. Training makes it more accurate.");

/** The running job's progress, or how the last one ended. */
function jobPanel(api) {
  let current;
  const status = el("p", { role: "status" });
  const cancel = button("Cancel", async () => show(await api.cancelJob(current.id)));
  const bar = el("progress", { ariaLabel: "Training" });
  const element = el("div.stack", {}, el("div.row.spread", {}, status, cancel), bar);

  function show(job) {
    current = job;
    element.hidden = !job;
    if (!job) return;
    bar.hidden = cancel.hidden = !isUnfinished(job);
    bar.value = job.progress;
    status.className = job.status === "failed" ? "note error" : "muted";
    status.textContent = {
      queued: "Waiting to train…",
      running: `Training… ${percent(job.progress)}`,
      succeeded: ["The last training succeeded.", ...job.warnings].join(" "),
      cancelled: "The last training was cancelled.",
      failed: `The last training failed. ${job.error?.detail}`,
    }[job.status];
  }

  return { element, show };
}
