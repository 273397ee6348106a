import numpy as np
import pytest

from patchface_service.compreface.scales import similarity


@pytest.mark.parametrize("threshold", [0.02, 0.5, 0.9999])
def test_clients_reach_our_verdict_at_any_threshold(threshold):
    confidences = np.sort([*np.linspace(0, 1, 101), threshold, np.nextafter(threshold, 0)])
    mapped = np.array([similarity(confidence, threshold) for confidence in confidences])
    assert (mapped[confidences >= threshold] >= 0.6).all()
    assert (mapped[confidences < threshold] < 0.4).all()
    assert (np.diff(mapped) >= 0).all()
    assert (mapped[0], mapped[-1]) == (0, 1)
