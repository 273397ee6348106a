// Building blocks. Strings become text nodes, never markup.

/** el("p.note", {title: "…"}, "text", child). Null and false children are left out. */
export function el(selector, properties, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = Object.assign(document.createElement(tag), properties);
  element.classList.add(...classes);
  return fill(element, ...children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat().filter(Boolean));
  return element;
}

export function report(error) {
  if (error.name === "AbortError") return;
  const banner = [...document.querySelectorAll("dialog[open] .error")].at(-1)
    ?? document.querySelector("#failure");
  banner.textContent = error.message;
  banner.hidden = false;
  banner.scrollIntoView({ block: "nearest" });
}

/** An event handler whose failure is shown to the user. */
export const action = (run) => async (event) => {
  for (const banner of document.querySelectorAll(".error[role=alert]")) banner.hidden = true;
  try {
    await run(event);
  } catch (error) {
    report(error);
  }
};

export const button = (label, run, style = "") =>
  el(`button${style}`, { type: "button", onclick: action(run) }, label);

export const field = (label, control) => el("label.field", {}, label, control);

export const select = (options, properties) =>
  el("select", properties, options.map(([value, label]) => el("option", { value }, label)));

export const loading = (text = "Loading…") => el("p.loading", { role: "status" }, text);

export const empty = (title, text, ...more) =>
  el("div.card.empty", {}, el("h2", {}, title), el("p", {}, text), ...more);

export const figures = (pairs) =>
  el("dl.figures", {}, pairs.filter(Boolean).map(([label, value]) =>
    el("div", {}, el("dt", {}, label), el("dd", {}, value))));

export const percent = (share, digits = 0) =>
  share.toLocaleString("en", { style: "percent", maximumFractionDigits: digits });

export const counted = (number, singular, plural = `${singular}s`) =>
  `${number.toLocaleString("en")} ${number === 1 ? singular : plural}`;

export const countedPeople = (number) => counted(number, "person", "people");
