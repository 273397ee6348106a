import { el, empty, fill } from "../ui/dom.js";
import { latestOnly, pause } from "../ui/timing.js";
import { trainingForm } from "./form.js";
import { isCancellable, isUnfinished, jobPanel } from "./job.js";
import { modelReport } from "./report.js";
import { versionList } from "./versions.js";

const [BUSY_SECONDS, IDLE_SECONDS] = [0.5, 3];

export async function trainingView(context) {
  const { gallery, api, signal } = context;
  if (!gallery.people) {
    const link = el("a.button", { href: "#people" }, "Add people");
    return empty("Nothing to train on", "Enrol someone first.", link);
  }
  const [form, report, versions] = [part(), part(), part()];
  const job = jobPanel(cancel);
  const nextTurn = latestOnly(signal);
  let jobs = [];

  /** Jobs also start by themselves, so this goes on while the section is open, through any failure. */
  async function refresh() {
    const turn = nextTurn();
    try {
      jobs = await api.latestJobs(turn);
      draw(await api.models(turn));
    } catch (error) {
      if (!turn.aborted) job.showOutage(error);
    }
    pause(jobs.some(isUnfinished) ? BUSY_SECONDS : IDLE_SECONDS, turn).then((isDue) => isDue && refresh());
  }

  function draw(models) {
    const active = models.find((model) => model.active);
    form.show([active?.method, active?.asked_params], () => trainingForm(gallery, active, train));
    form.element.querySelector("button").ariaDisabled = String(jobs.some(isCancellable));
    job.show(jobs, models);
    report.show([active?.id, active?.report],
      () => (active ? modelReport(context, active, refresh) : untrained()));
    versions.show(models, () => models.length && versionList(models, activate));
  }

  async function train(recipe) {
    job.watch(await api.train(recipe));
    await refresh();
  }

  /** All that were asked for, or the next in line would go live after "cancelled". */
  async function cancel() {
    try {
      for (const { id } of jobs.filter(isCancellable)) await api.cancelJob(id);
    } finally {
      await refresh();
    }
  }

  async function activate(id, pin) {
    await api.activate(id, pin);
    job.dismiss();
    await refresh();
  }

  await refresh();
  return el("div.stack", {}, gallery.read_only ? [job.element, report.element] : [
    el("section.card", {},
      el("h2", {}, "Train a model"),
      el("p.muted", {}, "Training learns which parts of these faces to trust, and when to call " +
        "someone a stranger. Identification carries on meanwhile."),
      form.element,
      job.element),
    report.element,
    versions.element,
  ]);
}

/** A part of the page that is drawn again only when its facts change. */
function part() {
  const element = el("div.stack");
  let drawn;
  function show(facts, build) {
    if (JSON.stringify(facts) !== drawn) fill(element, build());
    drawn = JSON.stringify(facts);
  }
  return { element, show };
}

const untrained = () =>
  empty("Not trained yet", "People can be identified already. Training makes it more accurate.");
