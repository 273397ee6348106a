"""Two replicas and a worker, on a real PostgreSQL and a real S3-compatible store."""

import os
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from types import SimpleNamespace

import psycopg
import pytest

from patchface_service.storage.model_files import new_model_id
from tests.support.cluster import PREFIX, PREFIX_CREDENTIALS, postgres, seaweedfs
from tests.support.faces import generated_face, generated_gallery
from tests.support.service import (
    ServerProcess,
    enrol,
    enrol_crops,
    eventually,
    files_holding,
    gallery_state,
    ok,
    parts,
    ranked,
    refusal,
    train,
    wait_for_erasure,
    wait_for_job,
)

SIZE = (32, 28)
PROMISED_SECONDS = 2


def shots(person):
    return [generated_face(person, shot, SIZE) for shot in range(3)]


def probe(person):
    return generated_face(person, 9, SIZE)


def ask(http, person=0, **options):
    return http.post("/identify?top_k=100", files=parts(probe(person)), **options)


def holds_in_time(condition):
    """A request made once the promised time has passed must see it, however slow the machine."""
    deadline = time.monotonic() + PROMISED_SECONDS
    while time.monotonic() < deadline:
        if condition():
            return True
        time.sleep(0.05)
    return condition()


@pytest.fixture(scope="module")
def cluster(tmp_path_factory, no_weights):
    homes = tmp_path_factory.mktemp("homes")
    with ExitStack() as stack:
        database = stack.enter_context(postgres())
        bucket = stack.enter_context(seaweedfs(tmp_path_factory.mktemp("seaweedfs")))

        def member(name, **options):
            shared = {"database_url": database.url, "artifact_url": bucket.url, "env": bucket.env}
            return ServerProcess(homes / name, no_weights, **shared | options)

        replicas = [member(name, run_jobs=False, require_keys=True) for name in ("one", "two")]
        worker = member("worker", command="work")
        with ThreadPoolExecutor() as pool:  # together, so that they race to set up the database
            list(pool.map(stack.enter_context, [*replicas, worker]))
        (key,) = [key for replica in replicas for key in replica.printed_keys()]
        for replica in replicas:
            replica.http.headers["Authorization"] = f"Bearer {key}"
        one, two = (replica.http for replica in replicas)
        assert holds_in_time(lambda: one.get("/keys").is_success and two.get("/keys").is_success)
        enrol_crops(one, generated_gallery(people=6, shots=3, size=SIZE))
        train(one)
        yield SimpleNamespace(
            one=one,
            two=two,
            worker=worker,
            member=member,
            homes=homes,
            database=database,
            bucket=bucket,
        )


def test_a_replica_sees_anothers_enrolment_model_and_deletion(cluster):
    one, two = cluster.one, cluster.two
    enrol(one, "newcomer", *shots(10))
    assert holds_in_time(lambda: ranked(two, probe(10))[0] == "newcomer")

    earlier, model = gallery_state(one)["model"], train(one)["model"]
    assert holds_in_time(lambda: ok(ask(two))["model"] == model)
    assert model in cluster.bucket.contents()
    ok(two.post(f"/models/{earlier}/activate?pin=false"))
    assert holds_in_time(lambda: ok(ask(one))["model"] == earlier)

    ok(two.delete("/subjects/newcomer"))
    assert holds_in_time(lambda: "newcomer" not in ranked(one, probe(10)))


def test_a_revoked_key_stops_working_on_the_other_replica(cluster):
    key = ok(cluster.one.post("/keys", json={"name": "door", "scopes": ["identify"]}))
    headers = {"Authorization": f"Bearer {key['key']}"}
    assert holds_in_time(lambda: ask(cluster.two, headers=headers).is_success)
    ok(cluster.one.delete(f"/keys/{key['id']}"))
    assert holds_in_time(lambda: ask(cluster.two, headers=headers).status_code == 401)


def test_a_replica_that_cannot_read_the_keys_trusts_none(cluster):
    with psycopg.connect(cluster.database.url) as connection:
        connection.execute("LOCK TABLE api_keys")
        assert holds_in_time(lambda: ask(cluster.two).status_code == 503)
        ok(cluster.two.get("/health"))
    eventually(lambda: ask(cluster.two).is_success)


def test_erasure_leaves_nothing_in_the_bucket_the_caches_or_the_tables(cluster):
    name, one = "Hypatia of Alexandria", cluster.one
    sample = enrol(one, name, *shots(11))["samples"][0]
    stored = one.get(f"/samples/{sample['id']}/image").content
    model = train(one)["model"]
    assert holds_in_time(lambda: ok(ask(cluster.two))["model"] == model)
    traces = [name, sample["sha256"], stored.hex()]
    assert all(trace in cluster.database.dump() for trace in traces)
    assert name.encode() in cluster.bucket.contents()[model]
    assert files_holding(cluster.homes / "two", name)

    cluster.bucket.files.pipe_file(f"{cluster.bucket.url}/{new_model_id()}.joblib", name.encode())
    ok(one.delete(f"/subjects/{name}"))
    wait_for_erasure(one)

    assert not [trace for trace in traces if trace in cluster.database.dump()]
    objects = cluster.bucket.contents()
    assert objects.keys() == {each["id"] for each in ok(one.get("/models"))["models"]} - {model}
    assert not [key for key, content in objects.items() if name.encode() in content]
    eventually(lambda: not files_holding(cluster.homes, name, stored), seconds=10)
    assert ranked(cluster.two, probe(0))[0] == "person-0"


def test_credentials_for_one_prefix_store_and_erase_models(cluster, tmp_path, no_weights):
    store = {"artifact_url": f"s3://{PREFIX}", "env": cluster.bucket.env | PREFIX_CREDENTIALS}
    with ServerProcess(tmp_path / "home", no_weights, **store) as server:
        enrol_crops(server.http, {"ada": shots(0)})
        model = train(server.http, "nn")["model"]
        assert ok(ask(server.http))["model"] == model
        assert model in cluster.bucket.contents()
        ok(server.http.delete("/subjects/ada"))
        wait_for_erasure(server.http)
    assert model not in cluster.bucket.contents()


def frozen_in_a_job(cluster):
    """A running job whose process stands still, so that it cannot finish before the blow."""
    while True:
        job = ok(cluster.one.post("/train"))
        wait_for_job(cluster.one, job, ["running", "succeeded"])
        (trainer,) = cluster.worker.children()
        os.kill(trainer, signal.SIGSTOP)
        if ok(cluster.one.get(f"/jobs/{job['id']}"))["status"] == "running":
            return job, trainer
        os.kill(trainer, signal.SIGCONT)


def assert_finishes(cluster, job):
    ended = wait_for_job(cluster.two, job)
    assert ended["status"] == "succeeded"
    assert holds_in_time(lambda: ok(ask(cluster.one))["model"] == ended["model"])


def test_a_job_resumes_when_its_killed_worker_restarts(cluster):
    job, trainer = frozen_in_a_job(cluster)
    cluster.worker.kill()
    os.kill(trainer, signal.SIGKILL)
    assert ranked(cluster.two, probe(1))[0] == "person-1"
    cluster.worker.start()
    assert_finishes(cluster, job)


def test_everything_carries_on_after_the_database_crashes_in_a_job(cluster):
    enrol(cluster.one, "just in time", *shots(12))
    job, trainer = frozen_in_a_job(cluster)
    cluster.database.stop()
    os.kill(trainer, signal.SIGCONT)
    try:
        for http in (cluster.one, cluster.two):
            # It could miss an erasure or a revocation, so it stops answering.
            assert holds_in_time(lambda http=http: ask(http).status_code == 503)
            assert refusal(ask(http)) == (503, "database_unavailable")
            assert holds_in_time(lambda http=http: http.get("/ready").status_code == 503)
            assert http.get("/health").status_code == 200
            assert "patchface_database_up 0.0" in http.get("/metrics").text
    finally:
        cluster.database.start()
    eventually(
        lambda: cluster.one.get("/ready").is_success and cluster.two.get("/ready").is_success
    )
    assert ranked(cluster.two, probe(12))[0] == "just in time"
    assert_finishes(cluster, job)
    assert train(cluster.two)["status"] == "succeeded"


def test_another_worker_takes_over_from_one_that_never_returns(cluster):
    job, trainer = frozen_in_a_job(cluster)
    cluster.worker.kill()
    os.kill(trainer, signal.SIGKILL)
    with cluster.member("successor", command="work"):
        assert_finishes(cluster, job)
    cluster.worker.start()
