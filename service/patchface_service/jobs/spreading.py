"""Spreads the embedding that a training needs over every worker's cores, through DBOS.

Nothing depends on it: a training embeds for itself whatever a part has left undone.
"""

import time
from collections.abc import Callable, Sequence
from contextvars import Context

from dbos import DBOS

QUEUE, WORKFLOW = "embedding", "sign"
PEOPLE_A_PART = 32
PARTS_AT_ONCE = 128  # in the queue, every entry of which `Queue.reconcile` reads
POLL_SECONDS = 0.2


class Spreader:
    def __init__(self, sign: Callable[[list[str]], None]) -> None:
        """`sign` does one part, from its people's ids."""

        @DBOS.workflow(name=WORKFLOW, max_recovery_attempts=1)
        def workflow(people: list[str]) -> None:
            sign(people)

        self._workflow = workflow

    def launch(self, threads: int) -> None:
        DBOS.register_queue(QUEUE, worker_concurrency=threads, polling_interval_sec=POLL_SECONDS)

    def spread(self, people: Sequence[str], progress: Callable[[float], None]) -> None:
        """Returns when every part has ended. `progress` may raise to cancel the rest."""
        # In a context of its own, since DBOS lets no step start a workflow.
        Context().run(self._spread, people, progress)

    def _spread(self, people: Sequence[str], progress: Callable[[float], None]) -> None:
        starts = range(0, len(people), PEOPLE_A_PART)
        waiting = [list(people[start : start + PEOPLE_A_PART]) for start in starts]
        queued: list[str] = []
        try:
            while waiting or queued:
                while waiting and len(queued) < PARTS_AT_ONCE:
                    part = DBOS.enqueue_workflow(QUEUE, self._workflow, waiting.pop())
                    queued.append(part.workflow_id)
                time.sleep(POLL_SECONDS)
                queued = _unfinished(queued)
                progress(1 - (len(waiting) + len(queued)) / len(starts))
        finally:
            if queued:
                DBOS.cancel_workflows(queued)


def _unfinished(ids: list[str]) -> list[str]:
    found = DBOS.list_workflows(
        workflow_ids=ids, status=["ENQUEUED", "PENDING"], load_input=False, load_output=False
    )
    return [each.workflow_id for each in found]
