"""Two workers and two replicas on a real PostgreSQL, each of which counts what it embeds."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import psycopg

from patchface_service.jobs.spreading import PEOPLE_A_PART
from tests.support.cluster import postgres
from tests.support.faults import Faults
from tests.support.photos import orl_photo
from tests.support.service import (
    ServerProcess,
    enrol,
    eventually,
    gallery_state,
    ok,
    parts,
    wait_for_job,
)

PEOPLE, VIEWS = PEOPLE_A_PART + 2, 4


def test_each_photo_is_embedded_once_in_the_whole_cluster(tmp_path, weights, orl):
    def member(name, **options):
        (tally := tmp_path / f"{name}-tally").mkdir()
        shared = {"database_url": database.url, "artifact_url": f"file://{tmp_path}/store"}
        env = faults.env | {"TEST_TALLY": str(tally)}
        return ServerProcess(tmp_path / name, weights, env=env, threads=1, **shared | options)

    def embedded_by(name):
        return sum(file.stat().st_size for file in (tmp_path / f"{name}-tally").iterdir())

    def ask(replica):
        return ok(replica.http.post("/identify", files=parts(orl_photo(orl, 5, shot=2))))

    faults = Faults(tmp_path / "faults")
    with postgres() as database, ExitStack() as stack, ThreadPoolExecutor() as pool:
        one, two = (member(name, run_jobs=False) for name in ("one", "two"))
        workers = [member(name, command="work") for name in ("first", "second")]
        list(pool.map(stack.enter_context, [one, two, *workers]))
        for person in range(1, PEOPLE + 1):
            enrol(one.http, f"s{person}", orl_photo(orl, person), force=True)
        assert gallery_state(two.http)["people"] == PEOPLE
        assert ask(two)["faces"][0]["subject"] == ask(one)["faces"][0]["subject"] == "s5"
        assert embedded_by("one") >= PEOPLE * VIEWS
        assert embedded_by("two") == 1  # the probe

        for replica in (one, two):  # Once their checks know everybody, they miss no signature.
            enrol(replica.http, "s5", orl_photo(orl, 5, shot=2), dry_run=True)
        with psycopg.connect(database.url) as connection:
            connection.execute("DELETE FROM signatures")
        with faults.holding("sign"):
            job = ok(one.http.post("/train"))
            eventually(lambda: len(list(faults.folder.glob("sign.reached-by-*"))) == 2)
        model = wait_for_job(one.http, job)["model"]
        shares = sorted(embedded_by(name) for name in ("first", "second"))
        assert shares == [2 * VIEWS, PEOPLE_A_PART * VIEWS]

        before = embedded_by("two")
        assert gallery_state(two.http)["model"] == model
        ok(two.http.get("/models"))  # which waits until the active one answers
        assert (ask(two)["model"], embedded_by("two")) == (model, before + 1)
