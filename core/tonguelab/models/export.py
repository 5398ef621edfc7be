"""Storing a network once, for both torch and ONNX Runtime.

The ONNX graph holds no weights of its own: it points into the safetensors file beside it.
"""

import io
import json
import warnings

import onnx
import torch
from onnx.external_data_helper import set_external_data
from safetensors.torch import save

from tonguelab.files import write_atomically
from tonguelab.models.network import Network
from tonguelab.runs.run import GRAPH, WEIGHTS, Run

_LENGTH_BYTES = 8  # a safetensors file begins with the length of its JSON header


def save_network(network: Network, run: Run, size: int) -> None:
    network = network.cpu().eval()
    # Kernels are nearly all of the size. Normalisation statistics can overflow half precision.
    tensors = {
        name: (
            tensor.half() if tensor.ndim > 1 and name.endswith("weight") else tensor
        ).contiguous()
        for name, tensor in network.state_dict().items()
    }
    weights = save(tensors)
    model = _graph(network, size)
    _point_into(weights, model.graph)
    write_atomically(run.path / WEIGHTS, weights)
    write_atomically(run.path / GRAPH, model.SerializeToString())


def _graph(network: Network, size: int) -> onnx.ModelProto:
    file = io.BytesIO()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        # The tracing exporter is many times quicker, which counts within a short time budget.
        torch.onnx.export(
            network,
            (torch.zeros(1, 3, size, size),),
            file,  # type: ignore[arg-type]
            input_names=["rgb"],
            output_names=["logits"],
            opset_version=18,
            do_constant_folding=False,  # keeps the tensors as they are stored
            dynamo=False,
        )
    return onnx.load_from_string(file.getvalue())


def _point_into(weights: bytes, graph: onnx.GraphProto) -> None:
    start = _LENGTH_BYTES + int.from_bytes(weights[:_LENGTH_BYTES], "little")
    header = json.loads(weights[_LENGTH_BYTES:start])
    for tensor in graph.initializer:
        name, stored = tensor.name, header[tensor.name]
        first, last = stored["data_offsets"]
        set_external_data(tensor, WEIGHTS, offset=start + first, length=last - first)
        tensor.ClearField("raw_data")
        if stored["dtype"] == "F16":
            tensor.name, tensor.data_type = f"{name}.half", onnx.TensorProto.FLOAT16
            cast = onnx.helper.make_node("Cast", [tensor.name], [name], to=onnx.TensorProto.FLOAT)
            graph.node.insert(0, cast)
