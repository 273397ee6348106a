"""Every command."""

import typer

from benchmarks.tour.inputs import Inputs
from benchmarks.tour.stopwatch import Stopwatch
from patchface_service.cli import app

EITHER = (0, 1)  # for a command whose status is a verdict on photos


def names() -> set[str]:
    """But for `worker`, which runs until it is stopped."""
    return {
        f"patchface {name} {subcommand}".strip()
        for name, command in typer.main.get_command(app).commands.items()
        for subcommand in getattr(command, "commands", [""])
    } - {"patchface worker"}


def set_up(watch: Stopwatch, inputs: Inputs) -> None:
    watch.run("--help")
    watch.run("weights", "pull")  # They are there, so this only checks their sums.
    enrol = "enroll", inputs.people, "--face", "center"
    watch.run(*enrol, statuses=EITHER)
    watch.run(*enrol, variant="again", statuses=EITHER)
    watch.run(*enrol, "--sync", variant="--sync", statuses=EITHER)
    watch.run("train")


def on_faces(watch: Stopwatch, inputs: Inputs) -> None:
    watch.run("identify", inputs.photo)
    watch.run("identify", *inputs.batch, variant="BATCH")
    watch.run("identify", inputs.clip, variant="CLIP")
    watch.run("verify", inputs.name, inputs.photo)
    watch.run("explain", inputs.photo, "--out", inputs.scratch / "weights.png")
    watch.run("detect", inputs.photo)
    watch.run("compare", inputs.photo, inputs.photo)


def on_people(watch: Stopwatch, inputs: Inputs) -> None:
    watch.run("galleries", "list")
    watch.run("subjects", "list")
    watch.run("subjects", "samples")
    last = watch.http.call("GET", "/samples")["samples"][-1]["id"]
    watch.run("subjects", "add", "ada", inputs.newcomers[2])
    watch.run("subjects", "rename", "ada", "bo")
    watch.run("subjects", "move-sample", last, "bo")
    watch.run("subjects", "delete-sample", last, "--yes")
    watch.run("subjects", "delete", "bo", "--yes")


def on_models(watch: Stopwatch, inputs: Inputs) -> None:
    job = next(
        job
        for job in watch.run("jobs", "list", "--json")
        if job["reason"] == "requested" and job["status"] == "succeeded"
    )
    watch.run("jobs", "follow", job["id"])
    cancelled = watch.http.call("POST", "/train", {})["id"]
    watch.http.call(
        "POST", f"/jobs/{cancelled}/cancel"
    )  # or it might end before the command starts
    watch.run("jobs", "cancel", cancelled)
    watch.run("models", "list")
    watch.run("models", "show", job["model"])
    watch.run("models", "activate", job["model"])
    watch.run("models", "export", job["model"], inputs.model)
    watch.run("galleries", "create", "copy")
    watch.run("models", "import", inputs.model, "--gallery", "copy")
    (copy,) = watch.http.call("GET", "/models?gallery=copy")["models"]
    watch.run("models", "delete", copy["id"], "--gallery", "copy", "--yes")
    watch.run("galleries", "delete", "copy", "--yes")


def offline(watch: Stopwatch, inputs: Inputs) -> None:
    out, backup = inputs.scratch / "offline.joblib", inputs.scratch / "backup"
    watch.run("identify", inputs.photo, "--model", inputs.model, variant="--model")
    watch.run("train", inputs.few_people, "--out", out, "--face", "center", variant="FOLDER")
    watch.run("evaluate", "--data", inputs.few_people, "--input", "photo", "--seeds", "1")
    watch.run("backup", backup)
    watch.run("restore", backup, "--yes")


def demo(watch: Stopwatch, inputs: Inputs) -> None:
    watch.run("demo", "--out", inputs.scratch / "demo.png")


def on_keys(watch: Stopwatch) -> None:
    watch.use_key(watch.run("keys", "create", "admin", "--scope", "admin", "--json")["key"])
    other = watch.run("keys", "recover", "--json")
    watch.run("keys", "list")
    watch.run("keys", "revoke", other["id"], "--yes")
