import { action, button, el, field } from "./dom.js";

/**
 * Resolves to what `submit` returns, or to null if dismissed.
 * While `submit` throws, the dialog stays open and shows why.
 */
export function dialog(title, content, { label, submit = () => true, style = ".primary" } = {}) {
  return new Promise((resolve) => {
    let result = null;
    const confirm = label && el(`button${style}`, {}, label);
    const onsubmit = action(async (event) => {
      event.preventDefault();
      confirm.disabled = true;
      try {
        result = await submit();
        box.close();
      } finally {
        confirm.disabled = false;
      }
    });
    const onclose = () => {
      box.remove();
      resolve(result);
    };
    const dismiss = button(label ? "Cancel" : "Close", () => box.close());
    const box = el("dialog", { ariaLabel: title, onclose },
      el("form.stack", { onsubmit },
        el("h2", {}, title),
        content,
        el("p.note.error", { role: "alert", hidden: true }),
        el("div.row.end", {}, dismiss, confirm)));
    document.body.append(box);
    box.showModal();
  });
}

export function askForText(title, { name, label, value = "", submit = (text) => text }) {
  const input = el("input", { required: true, value, autocomplete: "off" });
  return dialog(title, field(name, input), { label, submit: () => submit(input.value) });
}

export function confirmErasure(title, consequence, erase) {
  const submit = () => erase().then(() => true);
  return dialog(title, el("p", {}, consequence), { label: "Delete", submit, style: ".danger" });
}
