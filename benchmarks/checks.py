"""What the checks at sign-up take and refuse, and how well `/compare` decides.

python -m benchmarks.checks DATA [--validation] [--only rates|compare]
"""

import argparse
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from patchface.checks.comparison import compare
from patchface.checks.identity import Register
from patchface.checks.photos import Photo, identity_findings, read_photos
from patchface.evaluation.datasets import first_third
from patchface.vision import FaceChoice, Vision, open_vision
from patchface.vision.decode import decode_image, encode_png
from patchface.vision.networks import one_thread_an_image
from patchface.vision.weights import default_weights_folder
from patchface_service.settings import Settings

People = Mapping[str, Sequence[Photo | None]]  # None where no face was found
Pairs = Sequence[tuple[Photo | None, Photo | None]]
COST_PEOPLE, FALSE_PAIRS_EACH = 40, 2


class Sets:
    def __init__(self, data: Path, vision: Vision, validation: bool) -> None:
        self.data, self.vision, self.validation = data, vision, validation

    def files(self, name: str, pattern: str = "*") -> dict[str, list[Path]]:
        folders = {each.name: each for each in (self.data / name).iterdir() if each.is_dir()}
        chosen = first_third(folders) if self.validation else folders
        return {person: sorted(folders[person].glob(pattern)) for person in sorted(chosen)}

    def read(self, name: str, pattern: str = "*", blur: int = 0, face: FaceChoice = None) -> People:
        choice = face or ("center" if name == "lfw" else "largest")

        def one(path: Path) -> Photo | None:
            data = path.read_bytes()
            if blur:
                data = encode_png(cv2.GaussianBlur(decode_image(data), (0, 0), blur))
            (photo,) = read_photos([lambda: data], self.vision, choice, [])
            return photo if isinstance(photo, Photo) else None

        return {person: [*map(one, own)] for person, own in self.files(name, pattern).items()}


def outcome(photo: Photo | None, person: str | None, register: Register) -> str:
    if photo is None or photo.signature is None:
        return "no_face"
    found = [*photo.findings, *identity_findings([photo.signature], person, register)[0]]
    doubted = any(each.code == "doubtful_person" for each in found)
    return next((each.code for each in found if each.refuses), "doubted" if doubted else "taken")


def report(label: str, outcomes: Iterable[str]) -> None:
    codes, counts = np.unique(list(outcomes), return_counts=True)
    shares = dict(zip(codes, 100 * counts / counts.sum(), strict=True))
    taken = shares.pop("taken", 0) + shares.get("doubted", 0)
    parts = ", ".join(f"{code} {share:.1f}" for code, share in shares.items())
    print(f"{label}: {counts.sum()} photos, {taken:.1f}% taken ({parts})", flush=True)


def rates(label: str, people: People, later: People, vision: Vision, enrolled: int) -> None:
    """Everybody has so many photos enrolled, and each of the `later` ones is tried on its own."""
    assert vision.embedder
    register = Register(vision.embedder.calibration())
    first = []
    for name, own in people.items():
        first += [outcome(own[0], None, register)] if own else []
        register.put(name, [each.signature for each in own[:enrolled] if each and each.signature])
    names = [name for name in people if register.of(name)]
    tried = [
        (photo, name, names[(n + 1 + shot % (len(names) - 1)) % len(names)])
        for n, name in enumerate(names)
        for shot, photo in enumerate(later[name][enrolled if later is people else 0 :])
    ]
    label = f"{label}, {enrolled} enrolled"
    report(f"{label}, each person's first", first)
    report(f"{label}, under their own name", (outcome(p, name, register) for p, name, _ in tried))
    report(f"{label}, under a new name", (outcome(photo, None, register) for photo, *_ in tried))
    wrong = []
    for photo, name, other in tried:  # as a stranger, whom no sample of their own gives away
        own = register.of(name)
        register.put(name, [])
        wrong.append(outcome(photo, other, register))
        register.put(name, own)
    report(f"{label}, a stranger's under a member's name", wrong)


def comparisons(label: str, first: People, second: People, vision: Vision) -> None:
    names = list(first)
    true, false = [], []
    for n, name in enumerate(names):
        for shot, photo in enumerate(second[name]):
            true.append((first[name][shot - 1], photo))
            for step in range(1, FALSE_PAIRS_EACH + 1):
                false.append((first[names[(n + step + 2 * shot) % len(names)]][shot], photo))
    scores = [_confidences(pairs, vision) for pairs in (true, false)]
    at_one = np.mean(scores[0][0] > np.quantile(scores[1][0], 0.99))
    print(
        f"{label}: {scores[0][1].mean():.1%} of {len(true)} true pairs accepted, and "
        f"{scores[1][1].mean():.2%} of {len(false)} false ones; {at_one:.1%} at 1% of false ones",
        flush=True,
    )


def _confidences(pairs: Pairs, vision: Vision) -> tuple[np.ndarray, np.ndarray]:
    results = [compare(a.face, [b.face], vision)[0] if a and b else None for a, b in pairs]
    confidences = [each.confidence if each else 0 for each in results]
    return np.array(confidences), np.array([bool(each and each.verified) for each in results])


def remembering(vision: Vision) -> Vision:
    """Each face is in many pairs, and need be embedded only once."""
    assert vision.embedder
    network, vectors = vision.embedder.network(), dict[int, np.ndarray]()

    def embed(faces: np.ndarray) -> np.ndarray:
        for face in faces:
            if hash(face.tobytes()) not in vectors:
                vectors[hash(face.tobytes())] = network(face[None])[0]
        return np.stack([vectors[hash(face.tobytes())] for face in faces])

    return replace(vision, embedder=replace(vision.embedder, network=lambda: embed))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--validation", action="store_true", help="the first third of the people")
    parser.add_argument("--only", choices=["rates", "compare"])
    options = parser.parse_args()
    one_thread_an_image()
    weights = Settings().weights or default_weights_folder()
    vision = remembering(open_vision(weights))
    sets = Sets(options.data, vision, options.validation)
    lfw, frontal, profile = sets.read("lfw"), sets.read("cfp", "fr*"), sets.read("cfp", "pr*")
    if options.only != "compare":
        bare, masked = sets.read("mfr2", "bare*"), sets.read("mfr2", "mask*")
        for enrolled in (1, 4):
            rates("LFW", lfw, lfw, vision, enrolled)
            rates("CFP frontal", frontal, frontal, vision, enrolled)
            rates("CFP profile", frontal, profile, vision, enrolled)
            rates("MFR2 masked", bare, masked, vision, enrolled)
        assert vision.embedder
        nobody = Register(vision.embedder.calibration())
        alone = {"LFW": lfw, "CFP frontal": frontal, "CFP profile": profile, "MFR2 masked": masked}
        for label, people in (alone | {"LFW blurred by 7": sets.read("lfw", blur=7)}).items():
            photos = (photo for own in people.values() for photo in own)
            report(f"{label}, in an empty gallery", (outcome(p, None, nobody) for p in photos))
    if options.only != "rates":
        comparisons("LFW", lfw, lfw, vision)
        largest = sets.read("lfw", face="largest")
        comparisons("LFW, by the largest faces", largest, largest, vision)
        comparisons("CFP frontal-profile", frontal, profile, vision)


if __name__ == "__main__":
    main()
