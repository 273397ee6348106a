"""The accuracy of `ensemble`, SFace alone and dlib, on the same splits and probes."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from benchmarks.harness import Bench
from benchmarks.peers.dlib_resnet import DlibPeer
from benchmarks.peers.embedding import EmbeddingPeer
from benchmarks.peers.sface import SFacePeer
from patchface.evaluation import Protocol, Result
from patchface.evaluation.cache import EmbeddingCache
from patchface.evaluation.catalogue import find_protocol

PEERS = ("sface", "dlib")
DEFAULT_PROTOCOLS = (
    "lfw-covered",
    "ar-open",
    "ar-single",
    "ar-disguise",
    "yaleb-blocks",
    "orl-open",
)
BLOCKS = ["clean", "60", "120"]


def open_peer(bench: Bench, name: str, protocol: Protocol) -> EmbeddingPeer:
    cache = EmbeddingCache(bench.cache)
    if name == "dlib":
        return DlibPeer(cache)
    return SFacePeer(cache, bench.weights, protocol, bench.evaluator.load(protocol)[0])


def compare(
    bench: Bench, protocols: Sequence[str], contenders: Sequence[str], seeds: int
) -> Iterator[Result]:
    for protocol in [find_protocol(name) for name in protocols]:
        protocol = protocol.only(BLOCKS) if protocol.name == "yaleb-blocks" else protocol
        protocol = bench.size(protocol, replace(protocol, people=2, draws=1, max_probes=3))
        for name in contenders:
            if name in PEERS:
                peer = open_peer(bench, name, protocol)
                yield bench.evaluator.measure(protocol, peer, seeds=seeds)
            else:
                yield bench.evaluator.evaluate(protocol, name, seeds=seeds)
