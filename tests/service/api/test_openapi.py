from pathlib import Path

from patchface_service.api.openapi import as_yaml


def test_the_saved_description_is_current():
    saved = (Path(__file__).parents[3] / "openapi.yaml").read_text(encoding="utf-8")
    is_current = saved == as_yaml()
    assert is_current, "Run: python -m patchface_service.api.openapi > openapi.yaml"
