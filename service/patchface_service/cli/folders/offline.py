"""Reads a source's samples without a server, just as enrolment would."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from patchface.checks.photos import Finding, Photo, read_photos
from patchface.errors import InputError
from patchface.models.intake import Place, Repeats, Stored, sample_of, take_in
from patchface.samples import InputKind, Sample
from patchface.vision import Vision
from patchface_service.cli.folders.source import Choices, Item, Source
from patchface_service.cli.output import progress_bar
from patchface_service.client.bodies import read_file
from patchface_service.settings import usable_cores

Reading = tuple[str, Place, Sample, Sequence[Finding]] | InputError


def read_samples(
    source: Source, input: InputKind, vision: Vision, choices: Choices
) -> dict[str, dict[str, Sample]]:
    """Each person's samples by label. Unusable and repeated images are noted in `source`.

    Whose face is whose is left to the training's report, which sees the whole gallery at once.
    """
    read = partial(_read_person, input=input, vision=vision, choices=choices)
    repeats, groups = Repeats(), list(source.people.values())
    people: dict[str, dict[str, Sample]] = {}
    with progress_bar("Reading") as progress, ThreadPoolExecutor(usable_cores()) as pool:
        for done, (items, results) in enumerate(zip(groups, pool.map(read, groups), strict=True)):
            progress(done / len(groups))
            for item, result in zip(items, results, strict=True):
                try:
                    if isinstance(result, InputError):
                        raise result
                    digest, box, sample, findings = result
                    for each in findings:
                        if each.refuses and not choices.force:
                            raise InputError(each.code, f"{each.detail} Or pass --force-photos.")
                    repeats.admit(item.label, digest, box)
                except InputError as error:
                    source.fail(item, error)
                    continue
                people.setdefault(item.subject, {})[item.label] = sample
                for each in findings:
                    source.note(item, each.code, each.detail)
    return people


def _read_person(
    items: Sequence[Item], input: InputKind, vision: Vision, choices: Choices
) -> list[Reading]:
    def reading(stored: Stored, findings: Sequence[Finding] = ()) -> Reading:
        return stored.digest, stored.box, sample_of(stored, input, vision), findings

    def unchecked(item: Item) -> Reading:
        try:
            content = read_file(item.content) if isinstance(item.content, Path) else item.content
            return reading(take_in(content, input, vision))
        except InputError as error:
            return error

    if input != "photo":
        return [unchecked(item) for item in items]
    files = [partial(read_file, item.content) for item in items if isinstance(item.content, Path)]
    return [
        reading(photo.stored, photo.findings) if isinstance(photo, Photo) else photo
        for photo in read_photos(files, vision, choices.face, [])
    ]
