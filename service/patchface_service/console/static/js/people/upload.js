// A gallery's files on their way in. They belong to the page, so they go on in any section.

import { isPassing } from "../problems.js";
import { pause } from "../ui/timing.js";

const RETRY_SECONDS = [0.5, 2, 5];
const STOPPED = "The upload was stopped.";
const uploads = new Map();

export function uploadTo(gallery, api) {
  if (!uploads.has(gallery)) uploads.set(gallery, new Upload(api));
  return uploads.get(gallery);
}

/** Resolves once nothing more will arrive in the gallery. */
export async function forgetUpload(gallery) {
  await uploads.get(gallery)?.stop();
  uploads.delete(gallery);
}

addEventListener("beforeunload", (event) => {
  const isUnfinished = (upload) => upload.having("waiting", "unsent").length;
  if ([...uploads.values()].some(isUnfinished)) event.preventDefault();
});

/**
 * Each entry is a file with its `state`: waiting, added, known, skipped, unsent or removed.
 * A `change` event names the entries that changed.
 */
class Upload extends EventTarget {
  entries = [];
  isRetrying = false;
  #api;
  #stopping;
  #running = null;

  constructor(api) {
    super();
    this.#api = api;
  }

  having(...states) {
    return this.entries.filter(({ state }) => states.includes(state));
  }

  /** The files join those under way, or else begin a new list with those that were never sent. */
  add(files) {
    if (!this.#running) this.#drop(this.entries.filter(({ state }) => state !== "unsent"));
    const added = files.map((file) =>
      ({ ...file, state: file.reason ? "skipped" : "waiting", options: {}, accepted: [], warnings: [] }));
    this.entries = this.entries.concat(added);
    this.update(added);
  }

  update(entries, changes) {
    for (const entry of entries) Object.assign(entry, changes);
    if (this.having("waiting").length) this.#running ??= this.#run();
    this.dispatchEvent(new CustomEvent("change", { detail: entries }));
  }

  send(entries, changes) {
    this.update(entries, { state: "waiting", error: null, reason: null, warnings: [], ...changes });
  }

  /** The photo that is on its way still arrives, and is counted. */
  stop() {
    this.#stopping?.abort();
    return this.#running;
  }

  clear() {
    this.#drop(this.entries);
  }

  #drop(entries) {
    const dropped = new Set(entries);
    this.entries = this.entries.filter((entry) => !dropped.has(entry));
    this.update(entries, { state: "removed", warnings: [] });
  }

  /** One request a photo, so that a bad one fails alone. */
  async #run() {
    const { signal } = (this.#stopping = new AbortController());
    for (let entry; !signal.aborted && ([entry] = this.having("waiting")).length; ) {
      this.update([entry], await this.#enrol(entry, signal).catch((error) => this.#failed(error)));
    }
    this.#running = null;
    const reason = typeof signal.reason === "string" ? signal.reason : STOPPED;
    this.update(this.having("waiting"), { state: "unsent", reason });
  }

  async #enrol({ subject, file, options, accepted }, signal) {
    // Sending a file that has gone would look like a lost connection.
    if (!(await file.slice(0, 1).arrayBuffer().catch(() => null))) {
      return { state: "skipped", reason: "The file has been moved or changed since it was chosen." };
    }
    // A photo is stored only once, so sending it again is safe.
    const answer = await this.#patiently(() => this.#api.enrol(subject, file, options), signal);
    const [sample] = answer.samples;
    const warnings = sample.warnings.filter(({ code }) => !accepted.includes(code));
    return { state: sample.created ? "added" : "known", sample, warnings };
  }

  async #patiently(request, signal, [seconds, ...later] = RETRY_SECONDS) {
    try {
      return await request();
    } catch (error) {
      if (!seconds || !isPassing(error)) throw error;
      this.isRetrying = true;
      this.update([]);
      if (!(await pause(seconds, signal))) throw error;
      return await this.#patiently(request, signal, later);
    } finally {
      this.isRetrying = false;
    }
  }

  #failed(error) {
    const blamesThePhoto = [413, 415, 422].includes(error.status) || "index" in error;
    // Any other lasting refusal, such as a revoked key's, would meet all the rest too.
    if (!blamesThePhoto && !isPassing(error)) this.#stopping.abort(error.message);
    return { state: blamesThePhoto ? "skipped" : "unsent", error, reason: error.message };
  }
}
