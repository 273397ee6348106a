import shutil
import uuid

import cv2
import pytest
from playwright.sync_api import expect, sync_playwright

from patchface_service.client import Client
from tests.support.clips import scene
from tests.support.faces import encoded, orl_face
from tests.support.photos import orl_photo
from tests.support.service import ServerProcess

FLAGS = [
    "--disable-background-networking",
    "--use-fake-device-for-media-stream",
    "--use-fake-ui-for-media-stream",
]
DESKTOP = {"viewport": {"width": 1200, "height": 900}, "reduced_motion": "reduce"}
expect.set_options(timeout=60_000)


@pytest.fixture(scope="session")
def camera_file(tmp_path_factory, orl):
    """The webcam shows ORL's first person, on the left of its picture."""
    face = cv2.resize(orl_face(orl, 1), None, fx=1.5, fy=1.5)
    frame = cv2.cvtColor(scene((face, 40, 40)), cv2.COLOR_RGB2YUV_I420)
    file = tmp_path_factory.mktemp("camera") / "face.y4m"
    file.write_bytes(b"YUV4MPEG2 W480 H240 F5:1 Ip A1:1 C420jpeg\nFRAME\n" + frame.tobytes())
    return file


@pytest.fixture(scope="module")
def browser(camera_file):
    chromium = shutil.which("chromium") or pytest.skip("chromium is not on the PATH")
    flags = [*FLAGS, f"--use-file-for-fake-video-capture={camera_file}"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=flags)


@pytest.fixture(scope="session")
def server(tmp_path_factory, no_weights):
    with ServerProcess(tmp_path_factory.mktemp("console") / "home", no_weights) as server:
        yield server


@pytest.fixture(scope="module")
def shared_window(browser):
    """A window takes a second to open, so most tests get a tab. A blank one keeps it open."""
    with browser.new_context(**DESKTOP) as window:
        window.new_page()
        yield window


@pytest.fixture
def window(request, browser):
    """See `in_own_window`."""
    if not hasattr(request, "param"):
        yield request.getfixturevalue("shared_window")
        return
    with browser.new_context(**DESKTOP | request.param) as window:
        yield window


@pytest.fixture
def page(window):
    """Fails its test on a script error, a breach of the page's policy, or a request elsewhere."""
    faults = []
    with window.new_page() as page:
        page.on("pageerror", faults.append)
        page.on("console", lambda line: "Content Security" in line.text and faults.append(line))
        page.on("request", lambda sent: is_remote(sent.url) and faults.append(sent.url))
        yield page
    window.set_offline(False)
    assert faults == []


def is_remote(url):
    return not url.startswith(("http://127.0.0.1:", "blob:", "data:"))


@pytest.fixture
def client(server):
    with Client(server.url, gallery=uuid.uuid4().hex) as client:
        client.put_gallery("crop")
        yield client


@pytest.fixture
def enrolled(client, orl):
    for person in range(1, 7):
        client.enroll(f"s{person}", *(encoded(orl_face(orl, person, shot)) for shot in range(1, 6)))
    return client


@pytest.fixture
def photographed(client, orl):
    """A gallery of photos: s1 and s5, with one each."""
    client.put_gallery("photo")
    for person in (1, 5):
        client.enroll(f"s{person}", orl_photo(orl, person))
    return client


@pytest.fixture
def visit(page, server, client):
    return lambda section: page.goto(f"{server.url}/?gallery={client.gallery}#{section}")
