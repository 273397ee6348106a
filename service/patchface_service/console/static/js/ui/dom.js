// Building blocks. Strings become text nodes, never markup.

/** el("p.note", {title: "…"}, "text", child). Null and false children are left out. */
export function el(selector, properties, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = Object.assign(document.createElement(tag), properties);
  element.classList.add(...classes);
  return fill(element, ...children);
}

/** It leaves the same children alone, since putting them back would lose a click and be read aloud again. */
export function fill(element, ...children) {
  const wanted = children.flat(Infinity).filter(Boolean);
  const present = [...element.childNodes].map((node) => node.nodeValue ?? node);
  const isSame = wanted.length === present.length && wanted.every((child, at) => child === present[at]);
  if (isSame) return element;
  const focused = document.activeElement;
  const hadFocus = element.contains(focused);
  element.replaceChildren(...wanted);
  if (hadFocus) refocus(focused, element);
  return element;
}

/** Puts the keyboard back on `lost`, or on the button that now has its name, or else on `around`. */
export function refocus(lost, around) {
  const heir = lost.isConnected ? lost : lost.name && document.getElementsByName(lost.name)[0];
  if (!heir) around.tabIndex = -1;
  (heir || around).focus({ preventScroll: true });
}

function report(error) {
  // Neither is news: the user has moved on, or is being asked to sign in.
  if (error.name === "AbortError" || error.status === 401) return;
  const banner = [...document.querySelectorAll("dialog[open] .error")].at(-1)
    ?? document.querySelector("#failure");
  banner.textContent = error.message;
  banner.dataset.code = error.code;
  banner.hidden = false;
  banner.scrollIntoView({ block: "nearest" });
}

export function clearBanners(only = "") {
  for (const banner of document.querySelectorAll(`.error[role=alert]${only}`)) banner.hidden = true;
}

/** An event handler whose failure is shown to the user. */
export const action = (run) => async (event) => {
  clearBanners();
  try {
    await run(event);
  } catch (error) {
    report(error);
  }
};

/** It ignores presses while its work is under way. `disabled` would drop the keyboard's focus. */
export function button(label, run, style = "", properties = {}) {
  const work = action(run);
  async function onclick(event) {
    if (element.ariaBusy || element.ariaDisabled === "true") return;
    element.ariaBusy = "true";
    await work(event);
    element.ariaBusy = null;
  }
  const element = el(`button${style}`, { type: "button", onclick, ...properties }, label);
  return element;
}

export const field = (label, control) => el("label.field", {}, label, control);

export const select = (options, properties) =>
  el("select", properties, options.map(([value, label]) => el("option", { value }, label)));

export const loading = (text = "Loading…") => el("p.loading", { role: "status" }, text);

export const empty = (title, text, ...more) =>
  el("div.card.empty", {}, el("h2", {}, title), el("p", {}, text), ...more);

/** From [label, value, meaning]. The meaning may be left out. */
export const figures = (rows) =>
  el("dl.figures", {}, rows.filter(Boolean).map(([label, value, meaning]) =>
    el("div", {}, el("dt", {}, label), el("dd.value", {}, value), meaning && el("dd.muted", {}, meaning))));

export const percent = (share, digits = 0) =>
  share.toLocaleString("en", { style: "percent", maximumFractionDigits: digits });

export const counted = (number, singular, plural = `${singular}s`) =>
  `${number.toLocaleString("en")} ${number === 1 ? singular : plural}`;

export const listed = (words) => new Intl.ListFormat("en-GB").format(words);

export const countedPeople = (number) => counted(number, "person", "people");
