"""What a user does in the console, for its tests in Chromium."""

import base64
import mimetypes

import pytest
from playwright.sync_api import expect

DROP = """([name, base64]) => {
    const dataTransfer = new DataTransfer();
    const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
    dataTransfer.items.add(new File([bytes], name));
    document.querySelector(".dropzone").dispatchEvent(
        new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""


def in_own_window(**device):
    """For a test on another device, or one that sets the clock, which a window's tabs share."""
    return pytest.mark.parametrize("window", [device], indirect=True, ids=["own"])


def front(page):
    """The topmost dialog, or else the page."""
    return page.locator("dialog[open], body").last


def button(page, name):
    return front(page).get_by_role("button", name=name, exact=True)


def press(page, *names):
    for name in names:
        button(page, name).click()


def heading(page, name):
    return page.get_by_role("heading", name=name, exact=True)


def sees(page, *texts):
    for text in texts:
        expect(page.get_by_text(text).first).to_be_visible()


def type_name(page, name):
    front(page).get_by_label("Name", exact=True).fill(name)


def go_to(page, section):
    page.get_by_role("link", name=section, exact=True).click()


def choose(page, label, *files, suffix=".png"):
    with page.expect_file_chooser() as chooser:
        press(page, label)
    kind = mimetypes.types_map[suffix]
    chooser.value.set_files(
        [{"name": f"{n}{suffix}", "mimeType": kind, "buffer": file} for n, file in enumerate(files)]
    )


def choose_folder(page, folder):
    with page.expect_file_chooser() as chooser:
        press(page, "Choose a folder")
    chooser.value.set_files(folder)


def drop(page, name, file):
    page.evaluate(DROP, [name, base64.b64encode(file).decode()])


def enrol_as(page, name, *files):
    choose(page, "Choose photos", *files)
    type_name(page, name)
    page.keyboard.press("Enter")


def write_files(folder, files):
    for path, content in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(content)
    return folder


def hold(page, pattern):
    """Keeps back the requests that match. Gives a function that waits for one and returns it."""
    held = []
    page.route(pattern, lambda route: held.append(route))

    def next_held():
        for _ in range(1200):
            if held:
                return held.pop(0)
            page.wait_for_timeout(25)
        raise AssertionError(f"no request matched {pattern}")

    return next_held


def skip_ahead(page, seconds):
    """For a page whose clock was installed before it loaded."""
    page.clock.fast_forward(1000 * seconds)


def roster(client):
    return {subject.name: subject.samples for subject in client.subjects()}
