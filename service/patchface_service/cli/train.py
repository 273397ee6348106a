from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from patchface.errors import InputError
from patchface_service.cli.options import (
    AsJson,
    Face,
    Input,
    Param,
    Unchecked,
    parse_face,
    parse_param_options,
)
from patchface_service.cli.output import print_json, progress_bar, say, warn
from patchface_service.cli.remote import on_gallery
from patchface_service.cli.report import print_model, print_report

if TYPE_CHECKING:
    from patchface_service.client import Client


@on_gallery
def train(
    client: "Client",
    folder: Annotated[
        Path | None,
        typer.Argument(help="Offline: one subfolder of images a person, or labelled vectors."),
    ] = None,
    method: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="ensemble (the default), adaptive-lre, boosted-lre, lre, src, mct (the "
            "default for vectors), or a baseline: nn, nfl, lrc, def or block-src.",
        ),
    ] = None,
    param: Param = None,
    out: Annotated[
        Path | None, typer.Option(dir_okay=False, metavar="FILE", help="Offline: the model file.")
    ] = None,
    input: Annotated[
        Input | None, typer.Option(help="Offline: what the images are. By default, told from them.")
    ] = None,
    face: Face = None,
    force_photos: Unchecked = False,
    as_json: AsJson = False,
) -> None:
    """Train the server's gallery, or a model file offline.

    With a FOLDER and --out, no server is needed. Without, the server trains on what is enrolled.
    """
    params = parse_param_options(param)
    if folder and out:
        _train_offline(folder, out, method, params, input, face, force_photos, as_json)
    elif folder or out or input or face or force_photos:
        raise typer.BadParameter(
            "to train offline, give both FOLDER and --out. To train on the server, first "
            "`patchface enroll FOLDER`, then `patchface train`."
        )
    else:
        follow_job(client, client.start_training(method, params).id, as_json)


def follow_job(client: "Client", job_id: str, as_json: bool) -> None:
    try:
        with progress_bar("Training") as progress:
            job = client.wait(job_id, progress)
    except KeyboardInterrupt:
        warn(f"The job goes on. To stop it: patchface jobs cancel {job_id}")
        raise
    for warning in job.warnings:
        warn(warning)
    client.gallery = job.gallery
    model = client.get_model(str(job.model))
    if as_json:
        print_json({**job.model_dump(), "report": model.report})
    else:
        print_model(model)


def _train_offline(
    folder: Path,
    out: Path,
    method: str | None,
    params: dict[str, Any],
    input: Input | None,
    face: str | None,
    force_photos: bool,
    as_json: bool,
) -> None:
    from patchface.models import training
    from patchface.models.artifact import save_model
    from patchface.models.methods import default_method, parse_params
    from patchface.vectors import gallery_headings
    from patchface.vision.guessing import guess_input
    from patchface_service.cli.folders.offline import read_samples
    from patchface_service.cli.folders.source import Choices, read_source
    from patchface_service.cli.weights import local_weights
    from patchface_service.client.bodies import read_file

    source = read_source(folder)
    input = source.checked_input(input)
    method = method or default_method(input or "photo")
    parse_params(method, params, input or "photo")  # A typo should not wait for the images.
    out.parent.mkdir(parents=True, exist_ok=True)
    vision = local_weights(download=input in (None, "photo") or method == "ensemble").vision
    if input is None:
        paths = [item.content for item in source.items if isinstance(item.content, Path)]
        input = guess_input(paths, read_file, vision)
        warn(f"The images look like {input}s. If they are not, set --input.")
    if vision.notice and input == "photo":
        warn(vision.notice)

    people = read_samples(source, input, vision, Choices(parse_face(face), force_photos))
    source.warn_of_left_out()
    if not people:
        raise InputError("no_images", f"None of the images in {folder} could be used.")
    for name in sorted(source.people.keys() - people.keys()):
        warn(f"{name} is not in the model: none of their images could be used.")
    gallery = {name: list(samples.values()) for name, samples in people.items()}
    with progress_bar("Training") as progress:
        model = training.train(
            gallery, method, params, input=input, vision=vision, progress=progress
        )
    if source.is_vectors and (headings := gallery_headings(folder)):
        model = replace(model, origin={"headings": headings})
    save_model(model, out)
    for warning in model.report.warnings:
        warn(warning)

    if as_json:
        skipped = [asdict(entry) for entry in source.left_out]
        facts = {"model": str(out), "method": method, "input": input}
        print_json(facts | {"report": model.report, "skipped": skipped})
    else:
        say(f"Saved {out} ({method}, {input}s).")
        suspects = model.report.suspects
        print_report(model.report, (list(people[each.subject])[each.sample] for each in suspects))
