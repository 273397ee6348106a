"""Every route."""

from benchmarks.tour.inputs import Inputs
from benchmarks.tour.stopwatch import Stopwatch
from patchface_service.guards.rules import COMPREFACE


def on_faces(watch: Stopwatch, inputs: Inputs) -> None:
    photo = [("image", inputs.photo)]
    for route in ("identify", "explain", "detect", "preview"):
        watch.ask(f"POST /{route}", files=photo)
    watch.ask("POST /verify", files=photo, subject=inputs.name)
    watch.ask("POST /compare", files=photo * 2)
    watch.ask("POST /identify/batch", files=[("image", file) for file in inputs.batch])
    watch.change("POST /identify/sequence", files=[("video", inputs.clip)])


def on_people(watch: Stopwatch, inputs: Inputs) -> None:
    for route in ("", "docs", "openapi.json", "health", "ready", "metrics", "galleries"):
        watch.ask(f"GET /{route}")
    watch.ask("GET /console/{path}", path="js/main.js")
    watch.ask("GET /console/swagger/{path}", path="swagger-ui-bundle.js")
    watch.ask("GET /galleries/{name}", name="default")
    watch.ask("GET /subjects")
    watch.ask("GET /subjects/{name}", name=inputs.name)
    last = watch.ask("GET /samples")["samples"][-1]["id"]
    watch.ask("GET /samples/{id}", id=last)
    watch.ask("GET /samples/{id}/image", id=last)

    watch.change("POST /enroll", files=[("image", inputs.newcomers[0])], subject="ada")
    watch.change("PATCH /subjects/{name}", {"name": "bo"}, name="ada")
    watch.change("PATCH /samples/{id}", {"subject": "bo"}, id=last)
    watch.change("DELETE /samples/{id}", id=last)
    watch.change("DELETE /subjects/{name}", name="bo")


def of_compreface(watch: Stopwatch, inputs: Inputs) -> None:
    photo, faces, subjects = (
        [("file", inputs.photo)],
        f"{COMPREFACE}/faces",
        f"{COMPREFACE}/subjects",
    )
    watch.http.key = "any"
    watch.ask(f"POST {COMPREFACE}/recognize", files=photo)
    watch.ask("POST /api/v1/detection/detect", files=photo)
    pair = [("source_image", inputs.photo), ("target_image", inputs.photo)]
    watch.ask("POST /api/v1/verification/verify", files=pair)
    watch.ask(f"GET {subjects}")
    *_, one, other = (each["image_id"] for each in watch.ask(f"GET {faces}")["faces"])
    watch.ask(f"POST {faces}/{{id}}/verify", files=photo, id=one)
    watch.ask(f"GET {faces}/{{id}}/img", id=one)
    watch.ask("GET /api/v1/static/{api_key}/images/{id}", api_key="any", id=one)

    watch.change(f"POST {subjects}", {"subject": "cy"})
    watch.change(f"POST {faces}", files=[("file", inputs.newcomers[1])], subject="cy")
    watch.change(f"PUT {subjects}/{{name}}", {"subject": "di"}, name="cy")
    watch.change(f"DELETE {faces}", subject="di")
    watch.change(f"POST {subjects}", {"subject": "cy"})
    watch.change(f"DELETE {subjects}/{{name}}", name="cy")
    watch.change(f"DELETE {faces}/{{id}}", id=one)
    watch.change(f"POST {faces}/delete", [other])


def on_models(watch: Stopwatch) -> None:
    job = watch.change("POST /train", {}, wait="true")
    watch.ask("GET /jobs")
    watch.ask("GET /jobs/{id}", id=job["id"])
    watch.change("POST /jobs/{id}/cancel", id=watch.http.call("POST", "/train", {})["id"])
    watch.ask("GET /models")
    watch.ask("GET /models/{id}", id=job["model"])
    watch.change("POST /models/{id}/activate", id=job["model"])
    file = watch.ask("GET /models/{id}/file", id=job["model"])
    watch.change("PUT /galleries/{name}", {}, name="copy")
    copy = watch.change("POST /models", file, gallery="copy")
    watch.change("DELETE /models/{id}", id=copy["id"], gallery="copy")
    watch.change("DELETE /galleries/{name}", name="copy")


def on_keys(watch: Stopwatch) -> None:
    key = watch.change("POST /keys", {"name": "door", "scopes": ["identify"]})
    watch.ask("GET /key")
    watch.ask("GET /keys")
    watch.change("DELETE /keys/{id}", id=key["id"])


def on_everybody(watch: Stopwatch) -> None:
    watch.change(f"DELETE {COMPREFACE}/subjects")
