"""Enrols many samples in few requests, yet lets one bad file fail alone."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path

from patchface.errors import InputError, PatchfaceError
from patchface_service.cli.folders.source import Choices, Item, Source
from patchface_service.cli.output import progress_bar
from patchface_service.client import Client, ServerError
from patchface_service.schemas.galleries import EnrolledSample

BATCH_ITEMS = 32
BATCH_BYTES = 16 * 2**20


def upload(
    client: Client, source: Source, items: Sequence[Item], choices: Choices
) -> dict[Item, EnrolledSample]:
    """The samples that the server now holds for these items. Refusals are noted in `source`."""
    enrolled: dict[Item, EnrolledSample] = {}

    def send(batch: list[Item]) -> None:
        contents = (item.content for item in batch)
        try:
            answer = client.enroll(batch[0].subject, *contents, **vars(choices))
        except (InputError, ServerError) as error:
            if isinstance(error, ServerError) and not error.blames_input:
                raise
            send_the_rest(batch, error)
        else:
            enrolled.update(zip(batch, answer.samples, strict=True))
            for item, sample in zip(batch, answer.samples, strict=True):
                for warning in sample.warnings:
                    source.note(item, warning.code, warning.detail)

    def send_the_rest(batch: list[Item], error: PatchfaceError) -> None:
        """Together if it can, since a wrong photo that is sent first would define a new person."""
        if "index" not in error.facts and len(batch) > 1:
            for item in batch:
                send([item])
            return
        first = {"index": error.facts.get("index", 0), "detail": str(error)}
        reasons = {each["index"]: each["detail"] for each in error.facts.get("refused", [first])}
        for index, reason in reasons.items():
            source.fail(batch[index], reason)
        if rest := [item for index, item in enumerate(batch) if index not in reasons]:
            send(rest)

    with progress_bar("Enrolling") as progress:
        done = 0
        for batch in _batches(items):
            send(batch)
            done += len(batch)
            progress(done / len(items))
    return enrolled


def _batches(items: Sequence[Item]) -> Iterator[list[Item]]:
    for _, own in groupby(items, key=lambda item: item.subject):
        batch: list[Item] = []
        size = 0
        for item in own:
            if len(batch) == BATCH_ITEMS or size >= BATCH_BYTES:
                yield batch
                batch, size = [], 0
            batch.append(item)
            size += item.content.stat().st_size if isinstance(item.content, Path) else 0
        yield batch
