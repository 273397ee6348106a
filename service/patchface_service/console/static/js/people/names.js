// Finding people by name, and asking for one.

import { dialog } from "../ui/dialog.js";
import { counted, el, field, fill } from "../ui/dom.js";

// Letters that Unicode does not split into a plain one and an accent.
const PLAIN_LETTERS = { ø: "o", ł: "l", đ: "d", ð: "d", ı: "i", æ: "ae", œ: "oe", þ: "th" };
const MOST_SUGGESTED = 20;

export const inNaturalOrder = new Intl.Collator(undefined, { numeric: true }).compare;

const caseless = (text) => text.toLowerCase().replaceAll("ß", "ss").replaceAll("ς", "σ");

/** Equal for spellings that the service takes as one person, as its `name_key` is. */
export const nameKey = (name) =>
  caseless(name.replace(/\p{Default_Ignorable_Code_Point}|\p{Cf}/gu, ""))
    .normalize().trim().replace(/\s+/g, " ");

const searchable = (text) => caseless(text.normalize("NFKD"))
  .replace(/[\p{M}\p{Cf}'‘’ʼ`]/gu, "")
  .replace(/./gu, (letter) => PLAIN_LETTERS[letter] ?? letter);

/** The people whose names hold every word, in any order, whatever the accents and punctuation. */
export function search(people, text) {
  const words = searchable(text).split(/[\p{P}\s]+/u);
  return people.filter(({ name }) => {
    const plain = searchable(name).replace(/[\p{P}\s]+/gu, "");
    return words.every((word) => plain.includes(word));
  });
}

/** Gives a function from any spelling of a name to the person who has it. */
export function finder(people) {
  const byKey = Map.groupBy(people, ({ name }) => nameKey(name));
  return (name) => {
    const alike = byKey.get(nameKey(name));
    return alike?.find((person) => person.name === name) ?? alike?.[0];
  };
}

export const alreadyEnrolled = ({ name, samples }) =>
  `${name} is already enrolled, with ${counted(samples, "photo")}.`;

/**
 * As the name is typed, it suggests `people`, and says `ifTaken` when the name is one of theirs.
 * `submit` gets the name and that person, if there is one.
 */
export function askForName(title, people, { label, value = "", ifTaken, above, submit = (name) => name }) {
  const find = finder(people);
  const input = el("input", { required: true, pattern: ".*\\S.*", value, autocomplete: "off" });
  const suggestions = el("datalist", { id: "names" });
  const note = el("p.note.warning", { role: "status" });
  input.setAttribute("list", suggestions.id);
  input.oninput = () => {
    const person = find(input.value);
    const matches = search(people, input.value).slice(0, MOST_SUGGESTED);
    fill(suggestions, matches.map(({ name }) => el("option", { value: name })));
    fill(note, person && `${alreadyEnrolled(person)} ${ifTaken}`);
  };
  input.oninput();
  return dialog(title, [above, field("Name", input), suggestions, note], {
    label,
    submit: () => submit(input.value.trim(), find(input.value)),
  });
}
