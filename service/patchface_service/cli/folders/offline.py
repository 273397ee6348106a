"""Reads a source's samples without a server, just as enrolment would."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from patchface.errors import InputError
from patchface.models.intake import Place, Repeats, sample_of, take_in
from patchface.samples import InputKind, Sample
from patchface.vision import Vision
from patchface.vision.faces import FaceChoice
from patchface_service.cli.folders.source import Item, Source
from patchface_service.cli.output import progress_bar
from patchface_service.client.bodies import read_file
from patchface_service.settings import usable_cores


def read_samples(
    source: Source, input: InputKind, vision: Vision, face: FaceChoice
) -> dict[str, dict[str, Sample]]:
    """Each person's samples by label. Unusable and repeated images are noted in `source`."""

    def read(item: Item) -> tuple[str, Place, Sample] | InputError:
        try:
            content = read_file(item.content) if isinstance(item.content, Path) else item.content
            stored = take_in(content, input, vision, face)
            return stored.digest, stored.box, sample_of(stored, input, vision)
        except InputError as error:
            return error

    items, repeats = source.items, Repeats()
    people: dict[str, dict[str, Sample]] = {}
    with progress_bar("Reading") as progress, ThreadPoolExecutor(usable_cores()) as pool:
        for done, (item, result) in enumerate(zip(items, pool.map(read, items), strict=True)):
            progress(done / len(items))
            try:
                if isinstance(result, InputError):
                    raise result
                digest, box, sample = result
                repeats.admit(item.label, digest, box)
                people.setdefault(item.subject, {})[item.label] = sample
            except InputError as error:
                source.fail(item, error)
    return people
