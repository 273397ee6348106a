// The card that says who a face is, or why that is unknown.

import { counted, countedPeople, el, figures, percent } from "../ui/dom.js";

const PROBLEMS = {
  blurred: "The face is blurred. Hold the camera still and in focus.",
  small: "The face is small in the picture. Move closer.",
  dark: "The face is dark. Add light.",
  turned: "The head is turned. Face the camera.",
  covered: "Part of the face is covered, which leaves less to go on.",
};
const POOR_SCORE = 0.5;
// Under this many people, a model without an embedding has too few strangers to set its bar by.
const FEW_PEOPLE = 8;
const MANY_PEOPLE = 1000;
const FEW_PHOTOS_EACH = 3;

export const resultLayout = (picture, answers) =>
  el("div.result", {}, el("section.card.picture", {}, picture), el("div.verdicts", {}, answers));

/** Several faces get the numbers that tie each card to its box. */
export const numbered = (faces) =>
  faces.map((face, index) => ({ ...face, number: faces.length > 1 && index + 1 }));

export const fromLeft = (faces) => numbered(faces.toSorted((a, b) => a.box.x - b.box.x));

export function verdict(face, gallery, { picture, remark, isBrief }) {
  const { number, subject, confidence, threshold, candidates, occlusion, embedding_weight } = face;
  const named = subject !== null;
  const gist = `Confidence ${percent(confidence)}`;
  const details = [
    figures([
      ["Confidence", percent(confidence), `A name needs ${percent(threshold)}.`],
      occlusion !== null && ["Face covered", percent(occlusion)],
      embedding_weight > 0 && ["Embedding's share", percent(embedding_weight),
        "How much the whole face counted, as a neural network sees it. " +
        "The heat map's patches decided the rest."],
    ]),
    el("h3", {}, "Closest people"),
    el("ol.candidates", {}, candidates.map((candidate) =>
      el("li", { title: `Score ${candidate.score.toFixed(3)}` },
        el("bdi.name", {}, candidate.subject),
        el("meter", { value: candidate.confidence, ariaLabel: "Confidence" }),
        el("span.muted", {}, percent(candidate.confidence))))),
  ];
  return el(named ? "section.card.verdict" : "section.card.verdict.unknown", {},
    el("div.who", {},
      picture && el("span.portrait", {}, picture),
      number && el("b.number", {}, String(number)),
      el("h2", {}, el("bdi", {}, subject ?? "Unknown")),
      el(`span.badge.${named ? "good" : "warning"}`, {}, named ? "Match" : "No match")),
    remark && el("div.remark", {}, remark),
    !named && el("ul.reasons.muted", {}, whyUnknown(face, gallery).map((reason) => el("li", {}, reason))),
    isBrief ? el("p.muted", {}, gist)
      : number ? el("details", {}, el("summary.muted", {}, gist), el("div.stack", {}, details))
      : details);
}

function whyUnknown({ quality: { score, problems }, embedding_weight }, { people, samples, read_only }) {
  const isClear = !problems.length && score >= POOR_SCORE;
  return [
    ...problems.map((problem) => PROBLEMS[problem]),
    !problems.length && !isClear && "The picture is too poor to be sure of anybody.",
    isClear ? `The face is clear, so it may be somebody other than the ${countedPeople(people)} enrolled.`
      : `It may also be somebody other than the ${countedPeople(people)} enrolled.`,
    people < FEW_PEOPLE && !embedding_weight &&
      "With so few people to compare, only a very close match is named.",
    people >= MANY_PEOPLE && "Among so many people, a match must be closer before it is trusted.",
    !read_only && samples < FEW_PHOTOS_EACH * people &&
      `The gallery has only ${counted(samples, "photo")}. A few of each person, from different days, help.`,
  ].filter(Boolean);
}
