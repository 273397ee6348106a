import { el, empty, figures, percent } from "../ui/dom.js";

export function verdicts(faces) {
  if (faces.length) return faces.map(verdict);
  return empty("No face found", "Try a photo that shows more of the face.");
}

function verdict({ subject, confidence, threshold, candidates, occlusion, embedding_weight }) {
  const named = subject !== null;
  return el("section.card", {},
    el("div.row.spread", {},
      el("h2", {}, el("bdi", {}, subject ?? "Unknown")),
      el(`span.badge.${named ? "good" : "warning"}`, {}, named ? "Match" : "No match")),
    figures([
      ["Confidence", percent(confidence)],
      occlusion !== null && ["Face covered", percent(occlusion)],
      embedding_weight > 0 && ["Embedding's share", percent(embedding_weight)],
    ]),
    !named && el("p.muted.small", {}, `A match needs a confidence of ${percent(threshold)}.`),
    el("h3", {}, "Closest people"),
    el("ol.candidates", {}, candidates.map((candidate) =>
      el("li", { title: `Score ${candidate.score.toFixed(3)}` },
        el("bdi.name", {}, candidate.subject),
        el("meter", { value: candidate.confidence, ariaLabel: "Confidence" }),
        el("span.muted", {}, percent(candidate.confidence))))));
}
