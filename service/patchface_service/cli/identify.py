from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from patchface.errors import InputError
from patchface_service.cli.clips import Watch, is_clip, print_tracks, watch_offline, watch_online
from patchface_service.cli.options import AsJson, Threshold, read_settings
from patchface_service.cli.output import print_json, print_table, progress_bar, say, warn
from patchface_service.cli.remote import on_gallery

if TYPE_CHECKING:
    from patchface_service.client import Client

AT_ONCE = 4
Answer = dict[str, Any]  # as /identify gives it
# What answers for an image or a vector, what answers for a clip, and how to read vectors.
Recogniser = tuple[Callable[[Any], Answer], Watch, dict[str, Any]]


@on_gallery
def identify(
    client: "Client",
    images: Annotated[list[Path], typer.Argument(help="Images, clips, or files of vectors.")],
    model: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Use this model, and no server.")
    ] = None,
    top_k: Annotated[int, typer.Option(min=1, metavar="N", help="Candidates for each face.")] = 5,
    threshold: Threshold = None,
    patches: Annotated[bool, typer.Option(help="With --json, list the patches' weights.")] = True,
    as_json: AsJson = False,
) -> None:
    """Say who is in each image, and who appears when in each clip.

    Exits with 1 if a file could not be read. A stranger, or a photo with no face, is no failure.
    """
    from patchface_service.client import ServerError

    options: dict[str, Any] = {
        "top_k": top_k,
        "threshold": threshold,
        "patches": patches and as_json,
    }
    recognise, watch, layout = _offline(model, **options) if model else _online(client, **options)

    def answer(probe: tuple[Answer, Any]) -> Answer:
        place, content = probe
        work, key = (watch, "tracks") if _is_clip(probe) else (recognise, "faces")
        try:
            return place | work(content)
        except (InputError, ServerError) as error:
            if isinstance(error, ServerError) and not error.blames_input:
                raise
            return place | {key: [], "error": {"code": error.code, "detail": error.detail}}

    probes = list(_probes(images, layout))
    stills = [probe for probe in probes if not _is_clip(probe)]
    done: list[Answer] = []
    with progress_bar("Identifying") as progress, ThreadPoolExecutor(AT_ONCE) as pool:
        for each in pool.map(answer, stills):
            done.append(each)
            progress(len(done) / len(stills))
    # Clips go one at a time, each with a bar of its own.
    in_order = iter(done)
    answers = [answer(probe) if _is_clip(probe) else next(in_order) for probe in probes]

    for notice in {each["notice"] for each in answers if each.get("notice")}:
        warn(notice)
    failed = [each for each in answers if "error" in each]
    for each in failed:
        warn(f"Skipped {_label(each)}: {each['error']['detail']}")
    if as_json:
        print_json(answers)
    else:
        _print_tables([each for each in answers if "error" not in each])
    if failed:
        raise typer.Exit(1)


@on_gallery
def verify(
    client: "Client", name: str, image: Path, threshold: Threshold = None, as_json: AsJson = False
) -> None:
    """Check that an image shows one given person.

    Exits with 0 only if it does.
    """
    result = client.verify(name, image, threshold=threshold)
    if as_json:
        print_json(result)
    else:
        verdict = "is" if result.verified else "is not"
        say(f"This {verdict} {result.subject} (confidence {result.confidence:.2f}).")
    if not result.verified:
        raise typer.Exit(1)


@on_gallery
def explain(
    client: "Client",
    image: Path,
    out: Annotated[Path, typer.Option(dir_okay=False, metavar="FILE", help="The PNG to write.")],
    threshold: Threshold = None,
) -> None:
    """Draw the patch weights on each face of an image."""
    out.write_bytes(client.explain(image, threshold=threshold))
    say(f"Saved {out}.")


def _probes(paths: list[Path], layout: dict[str, Any]) -> Iterator[tuple[Answer, Any]]:
    """Where each probe is from, and its path or its vector."""
    from patchface.vectors import is_vector_file, read_vectors

    for path in paths:
        if is_vector_file(path):
            for number, row in enumerate(read_vectors(path, **layout).rows, start=1):
                yield {"file": str(path), "row": number}, row
        else:
            yield {"file": str(path)}, path


def _is_clip(probe: tuple[Answer, Any]) -> bool:
    return isinstance(probe[1], Path) and is_clip(probe[1])


def _online(client: "Client", **options: Any) -> Recogniser:
    watch = watch_online(client, **options)
    return lambda probe: client.identify(probe, **options).model_dump(), watch, {}


def _offline(path: Path, *, patches: bool, **options: Any) -> Recogniser:
    import json

    from threadpoolctl import threadpool_limits

    from patchface_service.api.answers import batch_result_json
    from patchface_service.client.bodies import read_file
    from patchface_service.galleries.loading import serve_file
    from patchface_service.galleries.recognition import Recognised
    from patchface_service.storage.weights import Weights

    settings = read_settings()
    weights = Weights(settings)
    weights.check_embedding()
    served = serve_file(path, weights)
    model = served.model
    assert model is not None
    notice = weights.vision.notice if model.input == "photo" else None
    heading = {"model": served.model_id} | ({"notice": notice} if notice else {})
    threadpool_limits(1)  # The probes run in parallel.

    def recognise(probe: Any) -> Answer:
        if isinstance(probe, Path) == (model.input == "vector"):
            raise InputError("wrong_input", f"The model takes {model.input}s.")
        if isinstance(probe, Path):
            faces = served.vision.read_probe(read_file(probe), model.input)
            identified = model.identify([face.sample for face in faces], **options)
            found = list(map(Recognised, faces, identified))
        else:
            found = [Recognised(None, model.identify([probe], **options)[0])]
        return heading | {"faces": json.loads(batch_result_json(found, patches))["faces"]}

    watch = watch_offline(served, heading, settings.max_video_seconds, patches=patches, **options)
    layout = {"length": model.vector_length, "headings": model.origin.get("headings")}
    return recognise, watch, layout


def _print_tables(answers: list[Answer]) -> None:
    if rows := [row for each in answers if "faces" in each for row in _rows(each)]:
        print_table(["FILE", "SUBJECT", "CONFIDENCE", "BOX", "CLOSEST"], rows)
    if clips := [each for each in answers if "tracks" in each]:
        print_tracks(clips)


def _label(answer: Answer) -> str:
    return f"{answer['file']}:{answer['row']}" if "row" in answer else answer["file"]


def _rows(answer: Answer) -> list[list[str]]:
    rows = [
        [
            _label(answer),
            face["subject"] or "(unknown)",
            f"{face['confidence']:.2f}",
            "{width}x{height}+{x}+{y}".format(**face["box"]) if face["box"] else "-",
            ", ".join(candidate["subject"] for candidate in face["candidates"]),
        ]
        for face in answer["faces"]
    ]
    return rows or [[_label(answer), "(no face)", "-", "-", "-"]]
