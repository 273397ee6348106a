import { action, button, el, refocus } from "./dom.js";

/**
 * Resolves to what `submit` returns, or to null if dismissed. `submit` gets the button that was pressed.
 * While it runs, nothing can be called off, so the dialog offers no way out.
 * If it throws, the dialog stays open and shows why.
 */
export function dialog(title, content, { label, submit = () => true, style = ".primary", wide } = {}) {
  return new Promise((resolve) => {
    const opener = document.activeElement;
    let result = null;
    let underWay = null;

    async function confirm(pressed) {
      setBusy(true);
      try {
        result = await submit(pressed);
        box.close();
      } finally {
        setBusy(false);
      }
    }
    function setBusy(isBusy) {
      box.ariaBusy = String(isBusy);
      box.setAttribute("closedby", isBusy ? "none" : "closerequest");
      dismiss.hidden = isBusy;
      progress.hidden = !isBusy;
    }
    function onsubmit(event) {
      event.preventDefault();
      if (box.ariaBusy !== "true") underWay = action(confirm)(event.submitter);
    }
    async function onclose() {
      box.remove();
      const around = [...document.querySelectorAll("#view, dialog[open]")].at(-1);
      if (document.activeElement === document.body) refocus(opener, around);
      await underWay;
      resolve(result);
    }

    const dismiss = button(label ? "Cancel" : "Close", () => box.close());
    const progress = el("span.muted", { hidden: true }, "Working…");
    const box = el(wide ? "dialog.wide" : "dialog", { ariaLabel: title, onclose },
      el("form.stack", { onsubmit },
        el("h2", {}, title),
        content,
        el("p.note.error", { role: "alert", hidden: true }),
        el("div.row.end", {}, progress, dismiss, label && el(`button${style}`, {}, label))));
    document.body.append(box);
    box.showModal();
    // So that typing replaces a suggestion, and does not add to it.
    document.activeElement.select?.();
  });
}

/** Of the consequences, the first is plain and any others are warnings. */
export function confirmErasure(title, [plain, ...warnings], erase, picture) {
  const notes = warnings.filter(Boolean).map((text) => el("p.note.warning", {}, text));
  const submit = () => erase().then(() => true);
  return dialog(title, [picture, el("p", {}, plain), notes], { label: "Delete", submit, style: ".danger" });
}
