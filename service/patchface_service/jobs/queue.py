"""DBOS runs the jobs: one at a time in each gallery, and again after an outage or a crash.

A job's row is written with the change that called for it, and ends with the model that it made.
`Queue.reconcile` compares the rows with DBOS's workflows and remembers nothing, so no accident
leaves the two at odds. DBOS's records hold only ids, and losing them loses no job.
"""

from collections.abc import Callable

from dbos import DBOS, SetEnqueueOptions, SetWorkflowID, WorkflowStatus
from sqlalchemy import select, update

from patchface.errors import PatchfaceError
from patchface_service.jobs import lifecycle, spreading
from patchface_service.jobs.failures import database_is_away, explained
from patchface_service.jobs.heartbeat import live_workers
from patchface_service.storage.database import Database
from patchface_service.storage.tables import UNFINISHED, JobRow

QUEUE, WORKFLOW = "training", "train"
JOBS_AT_ONCE = 2  # so that one gallery's long training does not hold up another's erasure
MOST_CRASHES = 4
TRIES_IN_AN_OUTAGE = 40  # at most 15 s apart
WORKFLOWS_A_PASS = 500
FAILURES = {
    "MAX_RECOVERY_ATTEMPTS_EXCEEDED": lifecycle.crashed(),
    "ERROR": PatchfaceError("training_failed", "Training failed. See the service's log."),
}


class Queue:
    def __init__(self, database: Database, worker_id: str, attempt: Callable[[str], None]) -> None:
        self._database, self._worker_id = database, worker_id

        @DBOS.step(
            name="attempt",
            retries_allowed=True,
            should_retry=database_is_away,
            max_attempts=TRIES_IN_AN_OUTAGE,
            max_interval_seconds=15,
        )
        def step(job_id: str) -> None:
            try:
                attempt(job_id)
            except Exception as error:
                raise explained(error) from None

        @DBOS.workflow(name=WORKFLOW, max_recovery_attempts=MOST_CRASHES - 1)
        def workflow(job_id: str) -> None:
            step(job_id)

        self._workflow = workflow

    def launch(self) -> None:
        DBOS(
            config={
                "name": "patchface",
                "system_database_url": self._database.queue_url,
                "application_version": "1",  # fixed, so that a job survives an upgrade
                "executor_id": self._worker_id,
                "log_level": "WARNING",
            }
        )
        DBOS.launch()
        DBOS.register_queue(QUEUE, worker_concurrency=JOBS_AT_ONCE, partition_concurrency=1)

    def reconcile(self) -> bool:
        """Give each unfinished job a live workflow, and no other one. True if there are any."""
        # In this order, a job that ends meanwhile is seen as finished, and never as lost.
        workflows = {each.workflow_id: each for each in _workflows([WORKFLOW, spreading.WORKFLOW])}
        with self._database.read() as session:
            query = select(JobRow).where(UNFINISHED).order_by(JobRow.created_at)
            jobs = {job.id: job for job in session.scalars(query)}
        for job in jobs.values():
            if job.id not in workflows:
                with SetWorkflowID(job.id), SetEnqueueOptions(queue_partition_key=job.gallery_id):
                    DBOS.enqueue_workflow(QUEUE, self._workflow, job.id)
            elif failure := FAILURES.get(workflows[job.id].status):
                self._fail(job.id, failure)

        # One that is running sees for itself that its job has been cancelled.
        waiting = {id for id, each in workflows.items() if each.status == "ENQUEUED"}
        running = {
            id: each.executor_id for id, each in workflows.items() if each.status == "PENDING"
        }
        if cancelled := [id for id in waiting - jobs.keys() if workflows[id].name == WORKFLOW]:
            DBOS.cancel_workflows(cancelled[:WORKFLOWS_A_PASS])
        if ended := list(workflows.keys() - waiting - running.keys()):
            DBOS.delete_workflows(ended[:WORKFLOWS_A_PASS])
        if running and (silent := set(running.values()) - live_workers(self._database)):
            DBOS.recover_workflows([each for each in silent - {self._worker_id} if each])
        if jobs.keys() - running.keys():
            DBOS.wake_queue(QUEUE)
        return bool(jobs)

    def hand_back(self) -> None:
        """Before an orderly stop, which must not count against the running jobs as a crash."""
        for workflow in _workflows([WORKFLOW]):
            if workflow.status == "PENDING" and workflow.executor_id == self._worker_id:
                job_id, gallery_id = workflow.workflow_id, workflow.queue_partition_key
                with self._database.write() as session:
                    running = update(JobRow).where(JobRow.id == job_id, UNFINISHED)
                    session.execute(running.values(status="queued", model_id=None))
                DBOS.resume_workflow(job_id, queue_name=QUEUE, queue_partition_key=gallery_id)

    def _fail(self, job_id: str, failure: PatchfaceError) -> None:
        with self._database.write() as session:
            job = session.get(JobRow, job_id)
            if job and not job.finished_at:
                lifecycle.fail(session, job, failure)


def _workflows(names: list[str]) -> list[WorkflowStatus]:
    return DBOS.list_workflows(name=names, load_input=False, load_output=False)
