"""A training report, in words."""

from typing import TYPE_CHECKING

from patchface_service.cli.output import counted, say

if TYPE_CHECKING:
    from collections.abc import Iterable

    from patchface.models.results import TrainingReport
    from patchface_service.schemas.training import ModelVersion, Report


def print_model(model: "ModelVersion") -> None:
    say(f"Model {model.id} ({model.method}){' is active' if model.active else ''}.")
    print_report(
        model.report,
        (
            f"sample {suspect.sample}" if suspect.sample else "a sample"
            for suspect in model.report.suspects
        ),
    )


def print_report(report: "Report | TrainingReport", suspect_labels: "Iterable[str]") -> None:
    people = counted(report.people, "person", "people")
    say(f"Trained on {counted(report.samples, 'sample')} of {people}.")
    if report.left_out_accuracy is None:
        say("Too few samples could be left out to measure how well it names people.")
    else:
        say(f"Samples left out in turn: {report.left_out_samples or 'not recorded'}")
        say(f"Left-out samples ranked first: {report.left_out_accuracy:.1%}")
    if report.expected_fnir is not None:
        say(f"Known people expected to go unnamed: {report.expected_fnir:.1%}")
    say(f"Strangers expected to be named: {100 * report.expected_fpir:g}%")
    for confusion in report.confused:
        say(f"Easily confused: {' and '.join(confusion.subjects)}")
    labels = iter(suspect_labels)
    for suspect in report.suspects:
        likeness = suspect.looks_like or "nobody in the gallery"
        say(f"Check {next(labels)}: filed under {suspect.subject}, but it looks like {likeness}")
