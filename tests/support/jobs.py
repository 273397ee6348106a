"""Runs jobs by hand, so that a test can act at an exact moment. The service runs none itself."""

import pytest

from patchface_service.galleries.erasure.cleanup import Cleaner
from patchface_service.jobs import training
from patchface_service.jobs.schedule import schedule
from tests.support.service import ok


def ask(http, method="nn", **params):
    return ok(http.post("/train", json={"method": method, "params": params}))


def run(http, job, meanwhile=lambda: None):
    """`meanwhile` happens once, after the samples have been read."""
    service, real_train, pending = http.app.state.service, training.train, [meanwhile]

    def interrupted_train(*arguments, **options):
        if pending:
            pending.pop()()
        return real_train(*arguments, **options)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(training, "train", interrupted_train)
        vision, keep = service.weights.vision, service.settings.keep_models
        training.Attempt(service.database, service.artifacts, vision, keep, job["id"]).run()
    return ok(http.get(f"/jobs/{job['id']}"))


def due(http, **settings):
    """The job that starts by itself, if any."""
    service = http.app.state.service
    settings = {"auto_train": True, "auto_train_delay": 0, "erasure_rest": 0} | settings
    schedule(service.database, service.settings.model_copy(update=settings), service.weights.vision)
    return next((job for job in ok(http.get("/jobs"))["jobs"] if job["status"] == "queued"), None)


def clean(http):
    service = http.app.state.service
    for _ in range(3):
        Cleaner(service.database, service.artifacts).clean()
