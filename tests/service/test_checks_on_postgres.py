import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor

from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import func, select

from patchface_service.galleries import enrolment
from patchface_service.server import restore
from patchface_service.storage.tables import SignatureRow, Table
from tests.service.storage.make_format1_photos import FIXTURE
from tests.support.cluster import postgres
from tests.support.drawn import drawn_photo
from tests.support.photos import orl_photo
from tests.support.service import in_process, ok, parts, settings_for


def test_replicas_check_against_restored_people_and_each_other(tmp_path, weights, orl, monkeypatch):
    def sign_up(http, name, image):
        return http.post("/enroll", data={"subject": name}, files=parts(image)).json()

    with zipfile.ZipFile(tmp_path / "backup", "w") as archive:
        archive.write(FIXTURE / "home/data/patchface.db", "patchface.db")
        for file in FIXTURE.glob("home/models/*.joblib"):
            archive.write(file, f"models/{file.name}")
    with postgres() as database:
        settings = {"database_url": database.url, "run_jobs": False}
        restore(settings_for(tmp_path / "home", weights, **settings), tmp_path / "backup")
        with (
            in_process(tmp_path / "home", weights, **settings) as one,
            in_process(tmp_path / "home", weights, **settings) as two,
        ):
            assert sign_up(one, "newcomer", drawn_photo(1, 7))["subject"] == "person-1"

            ready, store = threading.Barrier(2, timeout=60), enrolment.store
            monkeypatch.setattr(enrolment, "store", lambda *given: (ready.wait(), store(*given))[1])
            photos = orl_photo(orl, 10), orl_photo(orl, 10, shot=2)
            with ThreadPoolExecutor(2) as pool:
                answers = list(pool.map(sign_up, (one, two), ("cy", "di"), photos))
            assert {each.get("code") for each in answers} == {None, "already_enrolled"}

            ok(two.delete("/subjects/person-1"))
            assert ok(one.get("/samples?doubtful=true"))["total"] == 0
            with one.app.state.service.database.read() as session:
                signed = session.scalar(select(func.count(SignatureRow.id)))
                context = MigrationContext.configure(session.connection())
                assert compare_metadata(context, Table.metadata) == []
            assert signed == ok(one.get("/samples"))["total"]
