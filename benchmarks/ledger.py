"""What a service has acknowledged, kept apart from it, to hold it to later."""

import itertools
import threading
from functools import lru_cache

import httpx

from tests.support.faces import encoded, generated_face
from tests.support.service import ok, parts, ranked

SHOTS = 3


class BrokenPromise(AssertionError):
    pass


def require(held: object, complaint: str) -> None:
    if not held:
        raise BrokenPromise(complaint)


@lru_cache(maxsize=1024)
def photo(name: str, shot: int = 0) -> bytes:
    return encoded(generated_face(int(name.removeprefix("person-")), shot, (32, 28)))


class Ledger:
    """A change that got no answer is in doubt: it may have happened or not, but not by half."""

    def __init__(self, http: httpx.Client) -> None:
        self._http = http
        self._numbers = itertools.count()
        self._lock = threading.Lock()
        self._in_doubt: set[str] = set()
        self._erased_at: dict[str, int] = {}
        self.kept: dict[str, set[str]] = {}  # each person's sample ids, oldest person first
        self.enrolments = self.deletions = 0
        ok(http.put("/galleries/default", json={"input": "crop"}))

    def enrol(self) -> httpx.Response:
        name = f"person-{next(self._numbers)}"
        files = parts(*(photo(name, shot) for shot in range(SHOTS)))
        self._in_doubt.add(name)
        response = self._http.post("/enroll", data={"subject": name}, files=files)
        if response.status_code == 201:
            with self._lock:
                self._in_doubt.remove(name)
                self.kept[name] = {sample["id"] for sample in response.json()["samples"]}
                self.enrolments += 1
        return response

    def delete_oldest(self) -> httpx.Response:
        with self._lock:
            name = next(iter(self.kept))
            del self.kept[name]
            self._in_doubt.add(name)
        response = self._http.delete(f"/subjects/{name}")
        if response.status_code == 204:
            with self._lock:
                self._in_doubt.remove(name)
                self.deletions += 1
                self._erased_at[name] = self.deletions
        return response

    def identify_newest(self) -> httpx.Response:
        with self._lock:
            name, deletions = next(reversed(self.kept)), self.deletions
        response = self._http.post("/identify?top_k=100&patches=false", files=parts(photo(name)))
        if response.status_code == 200:
            names = [each["subject"] for each in response.json()["faces"][0]["candidates"]]
            back = [each for each in names if 0 < self._erased_at.get(each, 0) <= deletions]
            require(not back, f"{back} were matched after their deletion")
            require(names[0] == name or name not in self.kept, f"{name} was not recognised")
        return response

    def audit(self) -> None:
        """While nothing else is going on. It settles what was in doubt."""
        stored: dict[str, set[str]] = {}
        for sample in ok(self._http.get("/samples"))["samples"]:
            stored.setdefault(sample["subject"], set()).add(sample["id"])
        for name in sorted(self._in_doubt & stored.keys()):
            require(len(stored[name]) == SHOTS, f"{name} is only half there")
            self.kept[name] = stored[name]
        self._in_doubt.clear()
        lost = [name for name, ids in self.kept.items() if stored.get(name) != ids]
        require(not lost, f"{lost} were lost")
        require(stored.keys() == self.kept.keys(), f"{stored.keys() - self.kept.keys()} came back")
        for name in self.kept:
            names = ranked(self._http, photo(name))
            require(names[0] == name, f"{name} was not recognised")
            require(set(names) <= self.kept.keys(), "a deleted person is still a candidate")
