// What to train. It starts from the active model, so that training again changes nothing unasked.

import { button, el, field, fill, percent, select } from "../ui/dom.js";

const IMAGE_METHODS = [
  ["ensemble", "Ensemble"],
  ["adaptive-lre", "Adaptive-LRE"],
  ["boosted-lre", "Boosted LRE"],
  ["lre", "LRE"],
];
const GENERAL_METHODS = [["mct", "MCT"], ["src", "SRC"]];
const RATES = [[0.01, "1 in 100"], [0.001, "1 in 1,000"], [0.0001, "1 in 10,000"]];

export const methodName = (method) => new Map([...IMAGE_METHODS, ...GENERAL_METHODS]).get(method) ?? method;

export function trainingForm(gallery, active, train) {
  const methods = [...(gallery.input === "vector" ? [] : IMAGE_METHODS), ...GENERAL_METHODS];
  const [[best, bestName], ...others] = methods;
  const method = selectFrom([[best, `${bestName} (recommended)`], ...others], active?.method, String);
  const fpir = selectFrom(RATES, active?.params.fpir, (rate) => percent(rate, 4));
  const untouchedRate = fpir.value;
  const { fpir: askedRate, ...settings } = active?.asked_params ?? {};
  const note = el("p.muted.small", { role: "status" });
  const keepsMethod = () => method.value === active?.method;

  function recipe() {
    const rate = fpir.value === untouchedRate ? askedRate : Number(fpir.value);
    return { method: method.value, params: { ...(keepsMethod() && settings), fpir: rate } };
  }
  method.onchange = () => {
    const list = Object.entries(settings)
      .map(([name, value]) => `${name} = ${JSON.stringify(value)}`).join(", ");
    const fate = keepsMethod() ? "are kept" : "belong to its method, and are dropped";
    fill(note, list && `The active model's other settings ${fate}: ${list}.`);
  };

  method.onchange();
  return [
    el("div.row.fields", {},
      field("Method", method),
      field("Strangers wrongly named", fpir),
      button("Train", () => train(recipe()), ".primary", { name: "train" })),
    note,
  ];
}

function selectFrom(options, value = options[0][0], labelOf) {
  const isListed = options.some(([listed]) => listed === value);
  return Object.assign(select(isListed ? options : [...options, [value, labelOf(value)]]), { value });
}
