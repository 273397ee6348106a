"""Brings a gallery in line with a source, and refuses to let a wrong folder wipe it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from patchface.errors import InputError
from patchface.names import name_key
from patchface_service.cli.folders.source import Choices, Item, Source
from patchface_service.cli.folders.upload import upload
from patchface_service.client import Client, ServerError
from patchface_service.schemas.galleries import Sample


@dataclass(frozen=True)
class Changes:
    added: list[Item]
    unchanged: int
    erased: list[Sample] = field(default_factory=list)
    spared: list[Sample] = field(default_factory=list)  # stale, but a file of theirs failed


@dataclass(frozen=True)
class Difference:
    missing: list[Item]  # not in the gallery
    matched: int
    stale: list[Sample]  # not in the source
    moved: list[Sample]  # in the source, under another name


def samples_of_its_people(client: Client, source: Source) -> list[Sample]:
    """Asked for by name, since the gallery may be far larger than the source."""
    samples = []
    for name in source.people:
        try:
            samples += client.samples(name)
        except (InputError, ServerError) as error:  # A bad name is reported with its files.
            is_new = error.code == "unknown_subject"
            if isinstance(error, ServerError) and not (is_new or error.blames_input):
                raise
    return samples


def add(client: Client, source: Source, samples: Sequence[Sample], choices: Choices) -> Changes:
    """Files that are among `samples` are not sent, which spares the server finding their faces."""
    difference = _compare(source, samples)
    enrolled = upload(client, source, difference.missing, choices)
    added = [item for item, sample in enrolled.items() if sample.created]
    return Changes(added, difference.matched + len(enrolled) - len(added))


def preview(source: Source, samples: Sequence[Sample], *, erase: bool, force: bool) -> Changes:
    """Judged by the files' bytes: whether each shows a face is not tried."""
    difference = _compare(source, samples)
    if not erase:
        return Changes(difference.missing, difference.matched)
    stale, spared = _spare(difference.stale, source)
    _guard(difference.moved + stale, samples, force, "Nothing was changed.")
    return Changes(difference.missing, difference.matched, difference.moved + stale, spared)


def sync(
    client: Client, source: Source, samples: Sequence[Sample], choices: Choices, *, force: bool
) -> Changes:
    """Enrols before it erases, so that nobody is absent in between."""
    difference = _compare(source, samples)
    stale, _ = _spare(difference.stale, source)
    present = set(map(name_key, source.people))
    gone = [sample for sample in stale if name_key(sample.subject) not in present]
    _guard(difference.moved + gone, samples, force, "Nothing was changed.")
    # The server keeps a photo under one name only, so these must go first.
    for sample in difference.moved:
        client.delete_sample(sample.id)

    enrolled = upload(client, source, difference.missing, choices)
    added = [item for item, sample in enrolled.items() if sample.created]
    # A file saved again with the same pixels has new bytes, but is still its old sample.
    current = {sample.id for sample in enrolled.values()}
    stale, spared = _spare([each for each in difference.stale if each.id not in current], source)
    _guard(difference.moved + stale, samples, force, f"{len(added)} were enrolled; these stay.")
    for sample in stale:
        client.delete_sample(sample.id)
    unchanged = difference.matched + len(enrolled) - len(added)
    return Changes(added, unchanged, difference.moved + stale, spared)


def _compare(source: Source, samples: Sequence[Sample]) -> Difference:
    digests = {}
    for item in source.items:
        try:
            digests[item] = item.sha256()
        except InputError as error:
            source.fail(item, error)
    held = {(name_key(sample.subject), sample.sha256) for sample in samples}
    wanted = {item: (name_key(item.subject), digest) for item, digest in digests.items()}
    missing = [item for item in wanted if wanted[item] not in held]
    arriving = {digests[item] for item in missing}
    surplus = held - set(wanted.values())
    unwanted = [each for each in samples if (name_key(each.subject), each.sha256) in surplus]
    return Difference(
        missing=missing,
        matched=len(digests) - len(missing),
        stale=[sample for sample in unwanted if sample.sha256 not in arriving],
        moved=[sample for sample in unwanted if sample.sha256 in arriving],
    )


def _spare(stale: Sequence[Sample], source: Source) -> tuple[list[Sample], list[Sample]]:
    """A sample whose file is damaged looks just like one whose file was removed."""
    return (
        [sample for sample in stale if name_key(sample.subject) not in source.incomplete],
        [sample for sample in stale if name_key(sample.subject) in source.incomplete],
    )


def _guard(erased: Sequence[Sample], samples: Sequence[Sample], force: bool, state: str) -> None:
    if 2 * len(erased) > len(samples) and not force:
        raise InputError(
            "sync_would_wipe",
            f"Syncing would erase {len(erased)} of the gallery's {len(samples)} samples. {state} "
            "Check the folder and the gallery; if they are right, pass --force.",
        )
