// Calls to the service. Paths are relative, so the console also works under a proxy's prefix.

import { dialog } from "./ui/dialog.js";
import { el, field } from "./ui/dom.js";

const KEY = "patchface-key";
let asking = null;

export const hasKey = () => sessionStorage.getItem(KEY) !== null;

/** Requests that are refused together share one question. */
export function askForKey(reason) {
  if (asking) return asking;
  const input = el("input", { type: "password", required: true, pattern: "\\s*[!-~]+\\s*" });
  const submit = () => {
    sessionStorage.setItem(KEY, input.value.trim());
    return true;
  };
  const content = [el("p.muted", {}, reason), field("API key", input)];
  asking = dialog("Enter an API key", content, { label: "Use key", submit });
  return asking.finally(() => (asking = null));
}

/** Resolves to JSON, a Blob or null. Throws the server's cause, with its `code` and `status`. */
export async function call(method, path, options = {}) {
  const key = sessionStorage.getItem(KEY);
  const response = await send(method, path, key, options);
  if (response.status === 204) return null;
  const isJson = response.headers.get("Content-Type")?.includes("json");
  if (response.ok) return isJson ? response.json() : response.blob();

  const { code, detail = `The server answered ${response.status}.` } =
    isJson ? await response.json() : {};
  if (response.status === 401) {
    const hasNewKey = key !== sessionStorage.getItem(KEY) || (await askForKey(detail));
    if (hasNewKey) return call(method, path, options);
  }
  throw Object.assign(new Error(detail), { code, status: response.status });
}

async function send(method, path, key, { query = {}, json, body, signal }) {
  const headers = {
    ...(key && { Authorization: `Bearer ${key}` }),
    ...(json && { "Content-Type": "application/json" }),
  };
  const request = { method, headers, signal, body: json ? JSON.stringify(json) : body };
  try {
    return await fetch(`${path}?${new URLSearchParams(query)}`, request);
  } catch (error) {
    signal?.throwIfAborted();
    throw new Error("The server cannot be reached. Is it still running?", { cause: error });
  }
}

/** The routes of one gallery. */
export function galleryApi(gallery) {
  const on = (method, path, { query, ...rest } = {}) =>
    call(method, path, { query: { gallery, ...query }, ...rest });
  return {
    subjects: async () => (await on("GET", "subjects")).subjects,
    rename: (name, json) => on("PATCH", subjectPath(name), { json }),
    deleteSubject: (name) => on("DELETE", subjectPath(name)),
    samples: async (query) => (await on("GET", "samples", { query })).samples,
    sampleImage: (id) => on("GET", `samples/${id}/image`),
    deleteSample: (id) => on("DELETE", `samples/${id}`),
    enrol: (subject, image, query) => on("POST", "enroll", { query, body: form({ subject, image }) }),
    identify: (image, signal) => on("POST", "identify", { body: form({ image }), signal }),
    explain: (image, signal) => on("POST", "explain", { body: form({ image }), signal }),
    train: (json) => on("POST", "train", { json }),
    latestJobs: async (signal) => (await on("GET", "jobs", { query: { limit: 5 }, signal })).jobs,
    cancelJob: (id) => call("POST", `jobs/${id}/cancel`),
    models: async () => (await on("GET", "models")).models,
    activate: (id, pin) => on("POST", `models/${id}/activate`, { query: { pin } }),
  };
}

// Browsers resolve "." and ".." however they are escaped. The server drops the added space.
const subjectPath = (name) => `subjects/${encodeURIComponent(name.replace(/^\.\.?$/, "$& "))}`;

function form(fields) {
  const data = new FormData();
  for (const [name, value] of Object.entries(fields)) data.append(name, value);
  return data;
}
