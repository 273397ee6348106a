// Calls to the service. Paths are relative, so the console also works under a proxy's prefix.

import { inOwnWords } from "./problems.js";

const KEY = "patchface-key";

/** Tells of each `answered` call, and of each that was refused for want of a key: `locked`. */
export const service = new EventTarget();

export const useKey = (secret) => sessionStorage.setItem(KEY, secret);
export const forgetKey = () => sessionStorage.removeItem(KEY);

/** Resolves to JSON, a Blob or null. Throws an Error with the problem's `code`, `status` and facts. */
export async function call(method, path, options) {
  return (await send(method, path, options)).content;
}

async function send(method, path, { query = {}, json, body, signal } = {}) {
  const key = sessionStorage.getItem(KEY);
  const headers = {
    ...(key && { Authorization: `Bearer ${key}` }),
    ...(json && { "Content-Type": "application/json" }),
  };
  const request = { method, headers, signal, body: json ? JSON.stringify(json) : body };
  let response, content;
  try {
    response = await fetch(`${path}?${new URLSearchParams(query)}`, request);
    const isJson = response.headers.get("Content-Type")?.includes("json");
    content = response.status === 204 ? null : await (isJson ? response.json() : response.blob());
  } catch {
    signal?.throwIfAborted();
    throw failure({ code: "unreachable" });
  }
  service.dispatchEvent(new Event(response.status === 401 ? "locked" : "answered"));
  if (!response.ok) throw failure({ ...content, status: response.status });
  return { content, headers: response.headers };
}

const failure = (problem) => Object.assign(new Error(inOwnWords(problem)), problem);

/** A photo as the service sees it. `scale` takes the pixels of an answer to those of `bitmap`. */
export async function preview(image, signal) {
  const { content, headers } = await send("POST", "preview", { body: form({ image }), signal });
  const bitmap = await createImageBitmap(content);
  return { bitmap, scale: bitmap.width / headers.get("X-Upright-Width") };
}

/** The routes of one gallery. */
export function galleryApi(gallery) {
  const on = (method, path, { query, ...rest } = {}) =>
    call(method, path, { query: { gallery, ...query }, ...rest });
  const tracks = async (fields, signal) =>
    (await on("POST", "identify/sequence", { query: { patches: false }, body: form(fields), signal })).tracks;
  return {
    subjects: async () => (await on("GET", "subjects")).subjects,
    rename: (name, json) => on("PATCH", subjectPath(name), { json }),
    deleteSubject: (name) => on("DELETE", subjectPath(name)),
    samples: async (query) => (await on("GET", "samples", { query })).samples,
    sample: (id) => on("GET", `samples/${id}`),
    sampleImage: (id) => on("GET", `samples/${id}/image`),
    moveSample: (id, subject) => on("PATCH", `samples/${id}`, { json: { subject } }),
    deleteSample: (id) => on("DELETE", `samples/${id}`),
    enrol: (subject, image, query) => on("POST", "enroll", { query, body: form({ subject, image }) }),
    detect: async (image) => (await on("POST", "detect", { body: form({ image }) })).faces,
    identify: async (image, signal) =>
      (await on("POST", "identify", { body: form({ image }), signal })).faces,
    identifyAt: async (image, places, signal) =>
      (await on("POST", "identify", { json: { image, places }, signal })).faces,
    identifyClip: (video, signal) => tracks({ video }, signal),
    identifyFrames: (image, signal) => tracks({ image }, signal),
    train: (json) => on("POST", "train", { json }),
    latestJobs: async (signal) => (await on("GET", "jobs", { query: { limit: 20 }, signal })).jobs,
    cancelJob: (id) => call("POST", `jobs/${id}/cancel`),
    models: async (signal) => (await on("GET", "models", { signal })).models,
    activate: (id, pin) => on("POST", `models/${id}/activate`, { query: { pin } }),
  };
}

// Browsers resolve "." and ".." however they are escaped. The server drops the added space.
const subjectPath = (name) => `subjects/${encodeURIComponent(name.replace(/^\.\.?$/, "$& "))}`;

function form(fields) {
  const data = new FormData();
  for (const [name, values] of Object.entries(fields)) {
    for (const value of [values].flat()) data.append(name, value);
  }
  return data;
}
