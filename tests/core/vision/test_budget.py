import subprocess
import sys

import numpy as np
import pytest

from patchface.errors import InputError
from patchface.vision import ImageLimits
from patchface.vision.budget import Budget
from patchface.vision.picture import open_picture
from tests.support.faces import encoded

FOUR_AT_ONCE = """
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from patchface.vision import open_vision

data, vision = sys.stdin.buffer.read(), open_vision(None)
with ThreadPoolExecutor(4) as pool:
    list(pool.map(lambda _: vision.read_probe(data, "crop"), range(4)))
print(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0])
"""


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_four_images_of_100_megapixels_take_the_memory_of_one():
    data = encoded(np.full((10_000, 10_000, 3), (9, 99, 199), np.uint8), "WEBP", method=0)
    kilobytes = int(subprocess.check_output([sys.executable, "-c", FOUR_AT_ONCE], input=data))
    assert kilobytes < 1_000_000


def test_a_failure_gives_its_share_back_and_an_oversized_image_gets_all(monkeypatch):
    budget = Budget(1_000)
    monkeypatch.setattr("patchface.vision.budget.PIXELS", budget)
    data = encoded(np.zeros((1_200, 1_200), np.uint8))
    with pytest.raises(InputError), open_picture(data[:200], ImageLimits()):
        pass
    assert budget._free == 1_000
    with open_picture(data, ImageLimits()) as picture:
        assert (picture.size, budget._free) == ((1_200, 1_200), 0)
