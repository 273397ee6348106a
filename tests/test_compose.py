from pathlib import Path

import yaml

DOCKER = Path(__file__).parent.parent / "docker"


def test_the_object_store_is_reached_only_through_its_s3_port():
    services = yaml.safe_load((DOCKER / "compose.cluster.yaml").read_text())["services"]
    addresses = [
        option for option in services["store"]["command"] if "ip=" in option or "bind" in option
    ]
    assert addresses == ["-ip=127.0.0.1"]
    assert services["store-proxy"]["network_mode"] == "service:store"
    port = services["api"]["environment"]["AWS_ENDPOINT_URL"].removeprefix("http://store")
    assert f"{port} {{\n\treverse_proxy 127.0.0.1:8333" in (DOCKER / "store.Caddyfile").read_text()
