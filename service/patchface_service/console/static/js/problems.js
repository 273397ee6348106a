// The service words its errors and warnings for programmers. These are the console's words.

const WORDS = {
  unreachable: () => "The server cannot be reached. Is it still running?",
  missing_key: () => "You are not signed in.",
  unknown_key: () => "The key is mistyped or has been revoked. Deleting a gallery revokes its keys.",
  missing_scope: () => "Your key does not allow this.",
  wrong_gallery: () => "Your key does not work on this gallery.",
  unknown_gallery: () => "This gallery has been deleted.",
  unknown_subject: () => "This person has been renamed or deleted meanwhile.",
  unknown_sample: () => "This photo has been deleted meanwhile.",
  unknown_model: () => "This version has been deleted meanwhile.",
  nothing_enrolled: () => "Nobody is enrolled in this gallery. Add people first.",
  read_only_gallery: () => "This gallery serves an imported model, so it cannot be changed.",
  job_finished: () => "It was too late to cancel: the training had already ended.",
  invalid_name: () => "The name is blank, or has characters that cannot be shown.",
  ambiguous_name: () => "Several people have that name but for its capitals. Spell it as one of them does.",
  subject_exists: () => "Somebody has that name already.",
  body_too_large: () => "The file is too large.",
  invalid_image: () => "The file is damaged, or is not an image in a format that can be read.",
  no_face: () => "No face was found. Use a photo that shows one clearly.",
  several_faces: ({ boxes }) => `The photo shows ${boxes.length} faces.`,
  other_faces: () => "The photo shows several faces, and the largest was taken.",
  duplicate_image: ({ subject }) => `The same photo is already enrolled as ${subject}.`,
  already_enrolled: ({ subject }) =>
    `The face is already enrolled ${subject ? `as ${subject}` : "under another name"}.`,
  different_person: () => "The face is not that of this person's other photos.",
};
const FOR_PROGRAMS = /`|\b(GET|PUT|POST|PATCH|DELETE) \/| \/\w|\?\w+=/;

/** Of an error, a warning or a gallery's problem. */
export function inOwnWords(problem) {
  const { code, detail = "", file, status } = problem;
  if (code in WORDS) return WORDS[code](problem);
  const cause = withoutApiTalk(file ? detail.replace(`${file}: `, "") : detail);
  return cause || `The server refused, with error ${status}.`;
}

/** Less the sentences that tell a program what to send. A command stays, in quotes. */
export function withoutApiTalk(text) {
  const sentences = text.replace(/`(patchface [^`]*)`/g, "“$1”").split(/(?<=\.) /);
  return sentences.filter((sentence) => !FOR_PROGRAMS.test(sentence)).join(" ");
}

/** Whether the same request may well succeed in a moment. */
export const isPassing = ({ code, status }) =>
  code === "unreachable" || [408, 429, 500, 502, 503, 504].includes(status);
