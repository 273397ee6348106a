// Signing in, and what a key allows.

import { useKey } from "./api.js";
import { el, field } from "./ui/dom.js";

/** `key` is null where the service needs none. */
export const allowedBy = (key) => (scope) =>
  !key || key.scopes.includes("admin") || key.scopes.includes(scope);

export function signInView(refusal, reload) {
  const input = el("input", { type: "password", required: true, pattern: "\\s*[!-~]+\\s*" });
  const onsubmit = (event) => {
    event.preventDefault();
    useKey(input.value.trim());
    reload();
  };
  return el("form.card.narrow", { onsubmit },
    el("h2", {}, "Sign in"),
    refusal.code === "unknown_key" && el("p.note.warning", { role: "alert" }, refusal.message),
    field("API key", input),
    el("button.primary", {}, "Use key"),
    el("p.muted.small", {}, "The key is kept until you sign out or close this tab."),
    el("h3", {}, "Where to get a key"),
    el("p.muted", {}, "Ask whoever runs this service. They can make one with ",
      el("code", {}, "patchface keys create"), "."),
    el("p.muted", {}, "If that is you, a service that needs keys prints the first one when it first " +
      "starts. If you have lost it, run ", el("code", {}, "patchface keys recover"), " on the server."));
}
