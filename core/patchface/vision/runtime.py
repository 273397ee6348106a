"""What the networks need from ONNX: plain float weights, and a session."""

from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnxruntime
from onnx import numpy_helper


def attribute(node: onnx.NodeProto, name: str) -> Any:
    return onnx.helper.get_node_attr_value(node, name)


def float_weights(graph: onnx.GraphProto) -> dict[str, np.ndarray]:
    """Every constant tensor by name, including those that are stored as blocks of int8."""
    tensors = {tensor.name: numpy_helper.to_array(tensor) for tensor in graph.initializer}
    for node in graph.node:
        if node.op_type == "DequantizeLinear":
            codes, scale, zero = (tensors.pop(name) for name in node.input)
            block = attribute(node, "block_size")
            values = codes.astype(np.float32)
            values -= zero.repeat(block, axis=-1)[..., : codes.shape[-1]]
            values *= scale.repeat(block, axis=-1)[..., : codes.shape[-1]]
            tensors[node.output[0]] = values
        elif node.op_type == "Reshape" and node.input[0] in tensors:
            values, shape = (tensors.pop(name) for name in node.input)
            tensors[node.output[0]] = values.reshape(shape)
    return tensors


def dequantise(graph: onnx.GraphProto) -> None:
    tensors = float_weights(graph)
    nodes = [
        node
        for node in graph.node
        if node.op_type != "DequantizeLinear" and node.output[0] not in tensors
    ]
    del graph.node[:], graph.initializer[:], graph.value_info[:], graph.input[1:]
    graph.node.extend(nodes)
    graph.initializer.extend(numpy_helper.from_array(v, name) for name, v in tensors.items())


def open_session(model: onnx.ModelProto | Path) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # Callers run one image a thread.
    options.inter_op_num_threads = 1
    options.log_severity_level = 3
    options.enable_mem_pattern = False  # It would keep a plan for every size of photo.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    source = model if isinstance(model, Path) else model.SerializeToString()
    return onnxruntime.InferenceSession(source, options, providers=["CPUExecutionProvider"])
