"""Other networks than SFace, made from it: their vectors have another length, scale and offset."""

import numpy as np
import onnx
from onnx import helper, numpy_helper

from patchface.vision.weights import SFACE


def sface_variant(weights, path, length=256, offset=0.0, seed=0):
    """Writes an ONNX file that takes faces as ArcFace models do.

    `offset` is the length of a vector that is added to every unit embedding, so at 3 even
    strangers have a cosine of 0.9.
    """
    model = onnx.load_from_string(SFACE.read(weights))
    graph, rng = model.graph, np.random.default_rng(seed)
    turn = np.linalg.qr(rng.normal(size=(max(length, 128),) * 2))[0][:128, :length]
    shift = rng.normal(size=length)
    constants = {
        "half": 127.5,
        "turn": 40 * turn,
        "shift": 40 * offset * shift / np.linalg.norm(shift),
    }
    graph.initializer.extend(
        numpy_helper.from_array(np.float32(v), k) for k, v in constants.items()
    )
    pixels, vector = graph.input[0].name, graph.output[0].name
    nodes = [
        helper.make_node("Mul", ["faces", "half"], ["stretched"]),
        helper.make_node("Add", ["stretched", "half"], [pixels]),
        *graph.node,
        helper.make_node("LpNormalization", [vector], ["unit"]),
        helper.make_node("MatMul", ["unit", "turn"], ["turned"]),
        helper.make_node("Add", ["turned", "shift"], ["vectors"]),
    ]
    ends = _ends([1, 3, 112, 112], [1, length])
    model.graph.CopyFrom(helper.make_graph(nodes, "variant", *ends, graph.initializer))
    onnx.save(model, path)
    return path


def wrong_shape(path, takes=(1, 3, 224, 224)):
    """Writes a network that hands back its input, and so gives no vector."""
    graph = helper.make_graph(
        [helper.make_node("Relu", ["faces"], ["vectors"])], "wrong", *_ends(takes, takes)
    )
    onnx.save(
        helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8), path
    )
    return path


def _ends(takes, gives):
    return [
        [helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, shape)]
        for name, shape in (("faces", takes), ("vectors", gives))
    ]
