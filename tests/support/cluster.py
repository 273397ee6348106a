"""PostgreSQL and SeaweedFS on loopback, with their data in a temporary folder."""

import json
import os
import shutil
import subprocess
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx
import pytest
import s3fs

from tests.support.service import eventually, free_port

BUCKET = "patchface"
CREDENTIALS = {"AWS_ACCESS_KEY_ID": "patchface", "AWS_SECRET_ACCESS_KEY": "only-for-this-test"}
PREFIX = f"{BUCKET}/limited"
PREFIX_CREDENTIALS = {"AWS_ACCESS_KEY_ID": "limited", "AWS_SECRET_ACCESS_KEY": "to-one-prefix"}


def program(name):
    """Its path. Without it the test skips, except in CI, which must have installed it."""
    debian = sorted(map(str, Path("/usr/lib/postgresql").glob("*/bin")), reverse=True)
    found = shutil.which(name, path=os.pathsep.join([os.environ["PATH"], *debian]))
    if found is None:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"{name} is not installed")
    return Path(found).resolve()


class Postgres:
    def __init__(self, folder):
        self._programs, self.folder, self._port = program("initdb").parent, folder, free_port()
        self.url = f"postgresql://patchface@127.0.0.1:{self._port}/postgres"
        self._user = "nobody" if os.geteuid() == 0 else None  # It refuses to run as root.
        if self._user:
            shutil.chown(folder, self._user)
        self._run("initdb", "--username=patchface", "--auth=trust", "--encoding=UTF8", "--no-sync")

    def start(self):
        options = f"-h 127.0.0.1 -p {self._port} -c unix_socket_directories=''"
        self._run("pg_ctl", "start", "--options", options, "--log", self.folder / "log")

    def stop(self):
        """As abruptly as a crash."""
        if (self.folder / "postmaster.pid").exists():
            self._run("pg_ctl", "stop", "--mode=immediate")

    def dump(self):
        """Every live row of every table, the job queue's too. Binary values are in hex."""
        return self._run("pg_dump", self.url, "--data-only")

    def _run(self, name, *arguments):
        return subprocess.run(
            [self._programs / name, *arguments],
            env=os.environ | {"PGDATA": str(self.folder), "LC_ALL": "C"},
            cwd=self.folder,
            user=self._user,
            stdout=subprocess.PIPE,
            text=True,
            check=True,
        ).stdout


@contextmanager
def postgres():
    # Not under pytest's folders, which another user cannot enter.
    with TemporaryDirectory() as folder:
        database = Postgres(Path(folder))
        try:
            database.start()
            yield database
        finally:
            database.stop()


class Bucket:
    def __init__(self, endpoint):
        self.url = f"s3://{BUCKET}/models"
        self.env = CREDENTIALS | {
            "AWS_ENDPOINT_URL": endpoint,
            "AWS_DEFAULT_REGION": "us-east-1",
            "AWS_EC2_METADATA_DISABLED": "true",
        }
        key, secret = CREDENTIALS.values()
        self.files = s3fs.S3FileSystem(
            endpoint_url=endpoint, key=key, secret=secret, use_listings_cache=False
        )

    def contents(self):
        return {Path(key).stem: self.files.cat_file(key) for key in self.files.find(BUCKET)}


def _write_identities(folder):
    """One that may only read, write and delete under PREFIX. The admin comes from the variables."""
    key, secret = PREFIX_CREDENTIALS.values()
    limited = {
        "name": key,
        "credentials": [{"accessKey": key, "secretKey": secret}],
        "actions": [f"Read:{PREFIX}/*", f"Write:{PREFIX}/*"],
    }
    (folder / "identities.json").write_text(json.dumps({"identities": [limited]}))
    return folder / "identities.json"


@contextmanager
def seaweedfs(folder):
    parts = ("master", "volume", "filer", "s3")
    ports = {}
    for name in (f"{part}.port{kind}" for part in parts for kind in ("", ".grpc")):
        ports[name] = eventually(lambda: (port := free_port()) not in ports.values() and port)
    command = [program("weed"), "server", "-s3", "-ip=127.0.0.1", f"-dir={folder}"]
    command += [f"-{name}={port}" for name, port in ports.items()]
    command += ["-s3.port.iceberg=0", "-master.peers=none", "-master.telemetry=false"]
    command += ["-master.volumeSizeLimitMB=64", "-volume.max=32", "-volume.minFreeSpace=0"]
    command += [f"-{part}.localSocket={part}.sock" for part in ("filer", "s3")]
    command += [f"-s3.config={_write_identities(folder)}"]
    with ExitStack() as stack:
        log = stack.enter_context((folder / "log").open("wb"))
        process = subprocess.Popen(
            command, env=os.environ | CREDENTIALS, cwd=folder, stdout=log, stderr=log
        )
        stack.callback(process.wait)
        stack.callback(process.kill)
        endpoint = f"http://127.0.0.1:{ports['s3.port']}"

        def answers():
            assert process.poll() is None, (folder / "log").read_text()
            try:
                return httpx.get(f"{endpoint}/healthz", trust_env=False).is_success
            except httpx.TransportError:
                return False

        eventually(answers, seconds=90)
        yield Bucket(endpoint)
