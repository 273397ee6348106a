"""Aligned crops: against the paper's own algorithm, and against the peers."""

import json
from functools import partial

import numpy as np

from benchmarks.harness import Bench, Measure, Row, limited, one_core, timed, turn_about
from benchmarks.peers.classical import Identify, fisherfaces, lbph
from benchmarks.speed.galleries import (
    first_choice,
    gallery_of,
    opencv_decode,
    trained_transcription,
    truth,
)
from benchmarks.speed.server import best_candidate, serving
from patchface.models.training import train

BATCH = 32


def lre_training(bench: Bench) -> list[Row]:
    yale = gallery_of(bench, "yaleb-30")
    samples, probes = yale.samples, yale.probes()
    model, seconds = timed(lambda: train(samples, "adaptive-lre"))
    plain, plain_seconds = trained_transcription(bench)

    def accuracy(identify: Identify) -> float:
        return 100 * float(np.mean([identify(item.values()) == item.person for item in probes]))

    ours = Measure("adaptive-lre", seconds, accuracy(partial(first_choice, model)))
    theirs = Measure("transcription with cvxpy", plain_seconds, accuracy(plain.identify))
    work = "Train on yaleb-30, all cores"
    return [Row(work, ours, theirs, "s", at_least=10), limited(work, ours, 5, "s")]


def lre_in_process(bench: Bench) -> list[Row]:
    yale = gallery_of(bench, "yaleb-30")
    model, probes = yale.model("adaptive-lre"), yale.probes(400)
    plain = trained_transcription(bench)[0]
    matrices = [array.reshape(-1).view(np.uint8) for array in model.engine.arrays().values()]
    reading = f"reading its {sum(map(len, matrices)) / 1e6:.1f} MB once"
    contenders = {
        "adaptive-lre": partial(first_choice, model),
        "transcription": plain.identify,
        reading: lambda image: [matrix.max(initial=0) for matrix in matrices],
    }
    with one_core():
        times = turn_about(contenders, [item.values() for item in probes], truth(probes))
    ours, work = times["adaptive-lre"], "Identify on yaleb-30, in process"
    return [
        Row(work, ours, times["transcription"], at_least=10),
        Row(work, ours, times[reading], at_most=2),
        limited(work, ours, 4, "ms"),
    ]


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
    targets = {"dlib": 15, "LBPH": 5, "Fisherfaces": None}
    return [Row(work, times["adaptive-lre"], times[p], at_least=t) for p, t in targets.items()]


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
        rows.append(Row(f"Identify on {name}, in process", *times.values(), at_least=2))
    return rows


def batches(bench: Bench) -> list[Row]:
    rows = []
    for name, method in [("yaleb-30", "adaptive-lre"), ("lfw-5", "ensemble")]:
        gallery = gallery_of(bench, name)
        artifact = gallery.artifact(method)
        files = [item.file() for item in gallery.probes(6 * BATCH)]
        groups = [files[start : start + BATCH] for start in range(0, len(files), BATCH)]
        with serving(bench, artifact) as server, server.connect() as http:
            together = partial(http.upload, "/identify/batch")
            batched = [best_candidate(one) for one in json.loads(together(groups[0]))["results"]]
            if batched != [http.identify(file)() for file in groups[0]]:
                raise RuntimeError("A batch and single requests gave different answers.")
            contenders = {
                "one batch": together,
                "single requests": lambda group, http=http: [http.identify(f) for f in group],
            }
            times = turn_about(contenders, groups)
        rows.append(Row(f"{BATCH} of {name}, {method}, HTTP, all cores", *times.values()))
    return rows
