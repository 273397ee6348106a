"""Aligned crops: against the paper's own algorithm, and against the peers."""

from functools import partial

import numpy as np

from benchmarks.harness import Bench, Measure, Row, one_core, timed, turn_about
from benchmarks.peers.classical import Identify, fisherfaces, lbph
from benchmarks.speed.galleries import (
    first_choice,
    gallery_of,
    opencv_decode,
    trained_transcription,
    truth,
)
from benchmarks.speed.server import serving
from patchface.models.training import train


def lre_training(bench: Bench) -> list[Row]:
    yale = gallery_of(bench, "yaleb-30")
    samples, probes = yale.samples, yale.probes()
    model, seconds = timed(lambda: train(samples, "adaptive-lre"))
    plain, plain_seconds = trained_transcription(bench)

    def accuracy(identify: Identify) -> float:
        return 100 * float(np.mean([identify(item.values()) == item.person for item in probes]))

    ours = Measure("adaptive-lre", seconds, accuracy(partial(first_choice, model)))
    theirs = Measure("transcription with cvxpy", plain_seconds, accuracy(plain.identify))
    return [Row("Train on yaleb-30, all cores", ours, theirs, "s")]


def lre_in_process(bench: Bench) -> list[Row]:
    yale = gallery_of(bench, "yaleb-30")
    model, probes = yale.model("adaptive-lre"), yale.probes(400)
    plain = trained_transcription(bench)[0]
    contenders = {
        "adaptive-lre": partial(first_choice, model),
        "transcription": plain.identify,
    }
    with one_core():
        times = turn_about(contenders, [item.values() for item in probes], truth(probes))
    return [Row("Identify on yaleb-30, in process", *times.values())]


def lre_over_http(bench: Bench) -> list[Row]:
    yale = gallery_of(bench, "yaleb-30")
    artifact, probes = yale.artifact("adaptive-lre"), yale.probes(300)
    peers = {
        "dlib": partial(yale.peer("dlib").identify, protocol=yale.protocol),
        "LBPH": lbph(yale.samples),
        "Fisherfaces": fisherfaces(yale.samples),
    }
    reading = {name: lambda data, f=peer: f(opencv_decode(data)) for name, peer in peers.items()}
    with one_core(), serving(bench, artifact) as server, server.connect() as http:
        files = [item.file() for item in probes]
        times = turn_about({"adaptive-lre": http.identify, **reading}, files, truth(probes))
    work = "yaleb-30: our HTTP request, the peer in process"
    return [Row(work, times["adaptive-lre"], times[peer]) for peer in peers]


def ensemble_on_crops(bench: Bench) -> list[Row]:
    rows = []
    for name in ("yaleb-30", "ar-disguise"):
        gallery = gallery_of(bench, name)
        probes = gallery.probes(600)
        contenders = {
            "ensemble": partial(first_choice, gallery.model("ensemble")),
            "SFace": partial(gallery.peer("sface").identify, protocol=gallery.protocol),
        }
        with one_core():
            times = turn_about(contenders, [item.values() for item in probes], truth(probes))
        rows.append(Row(f"Identify on {name}, in process", *times.values()))
    return rows
