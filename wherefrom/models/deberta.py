"""A DeBERTa-v3 NLI model for the CPU, as an ONNX graph built from its safetensors file.

It is about three times faster than in torch. The projections of relative positions, which no input changes,
are made once. And the matrix products are in int8 with a scale for each token. One scale for all tokens,
which is what the libraries offer, ruins this family, because a few tokens have huge activations.
"""

from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from onnx import NodeProto, TensorProto, helper
from safetensors import safe_open
from scipy.special import softmax
from tokenizers import Tokenizer

from wherefrom.models import neural, runtime
from wherefrom.models.arrays import Floats
from wherefrom.models.bert import settings_in

# The graph is of this shape only, which is that of every size of DeBERTa-v3 and of mDeBERTa.
SHAPE = {
    "model_type": "deberta-v2",
    "hidden_act": "gelu",
    "pooler_hidden_act": "gelu",
    "norm_rel_ebd": "layer_norm",
    "position_biased_input": False,
    "position_buckets": 256,
    "max_position_embeddings": 512,
    "max_relative_positions": -1,
    "relative_attention": True,
    "share_att_key": True,
    "type_vocab_size": 0,
}


def is_deberta_v3(folder: Path) -> bool:
    config = settings_in(folder / "config.json")
    return (
        SHAPE.items() <= config.items()
        and sorted(config.get("pos_att_type") or ()) == ["c2p", "p2c"]
        and not any(config.get(key) for key in ("conv_kernel_size", "auto_map"))
        and "bfloat16" not in (config.get("dtype"), config.get("torch_dtype"))
        and all((folder / name).is_file() for name in ("model.safetensors", "tokenizer.json"))
    )


class DebertaEntailer(neural.Entailer):
    """Reads one pair a call, so that a reading never depends on what else is being read."""

    def __init__(self, folder: Path, int8: bool = True) -> None:
        self.config = settings_in(folder / "config.json")
        self.limit = neural.MAX_TOKENS - neural.SPARE_TOKENS
        self._splitter = Tokenizer.from_str((folder / "tokenizer.json").read_text("utf-8"))
        self._splitter.no_padding()
        self._splitter.no_truncation()
        with safe_open(folder / "model.safetensors", "np") as weights:
            graph = _Graph(weights, self.config)
            self.words = weights.get_tensor("deberta.embeddings.word_embeddings.weight")
        inputs = ["words", "rows", "first_row", "end_row"]
        self.session = runtime.session(graph.nodes, inputs, [graph.logits], graph.constants)

    @property
    def labels(self) -> dict[str, int]:
        named = self.config.get("id2label", {"0": "label_0", "1": "label_1"})
        return {name.lower(): int(index) for index, name in named.items()}

    def _read(self, part: str, windows: list[str]) -> Floats:
        (window,) = windows
        tokens = self._splitter.encode(window, part).ids
        rows = _position_rows(len(tokens))
        first, end = rows.min(), rows.max() + 1
        inputs = {"words": self.words[tokens], "rows": rows - first, "first_row": [first], "end_row": [end]}
        (logits,) = self.session.run(None, {name: np.array(one, np.float32) for name, one in inputs.items()})
        return softmax(logits, axis=1)


def _position_rows(length: int) -> Floats:
    """For each pair of tokens, a row of the position table. Distances past 128 share rows."""
    distances = np.subtract.outer(np.arange(length), np.arange(length))
    size = np.maximum(abs(distances), 128)
    far = np.sign(distances) * (128 + np.ceil(np.log(size / 128) / np.log(511 / 128) * 127))
    return np.clip(np.where(size > 128, far, distances) + 256, 0, 511)


class _Dense(NamedTuple):
    weight: NDArray[np.int8]
    scales: Floats
    bias: Floats


class _Layer(NamedTuple):
    """A layer's weights as the graph takes them. Making these is most of the time that loading takes."""

    name: str
    attention: _Dense
    position_keys: Floats
    position_queries: Floats
    mixing: _Dense
    widening: _Dense
    narrowing: _Dense


def _quantized(weight: Floats, bias: Floats) -> _Dense:
    return _Dense(*runtime.quantize(weight.T), bias)


class _Graph:
    def __init__(self, weights: Any, config: Any) -> None:
        self.weights, self.epsilon = weights, config["layer_norm_eps"]
        self.nodes: list[NodeProto] = []
        self.constants: dict[str, Any] = {}
        self.heads = config["num_attention_heads"]
        self.width = config["hidden_size"] // self.heads
        table = weights.get_tensor("deberta.encoder.rel_embeddings.weight").astype(np.float32)
        gain, shift = self._pair("deberta.encoder.LayerNorm")
        table -= table.mean(axis=1, keepdims=True)
        self.positions = table / np.sqrt(table.var(axis=1, keepdims=True) + self.epsilon) * gain + shift
        self.used = [self._add("Cast", name, to=TensorProto.INT64) for name in ("first_row", "end_row")]
        self.rows = self._add("Expand", self._add("Cast", "rows", to=TensorProto.INT32), [self.heads, 1, 1])
        self.columns = self._turned(self.rows)
        states = self._normalize("words", "deberta.embeddings")
        names = [f"deberta.encoder.layer.{layer}" for layer in range(config["num_hidden_layers"])]
        *layers, last = runtime.on_all_cores(self._layer, names)
        for layer in layers:
            states = self._feed(self._attend(states, layer), states, layer)
        # Only the first token reaches the classifier.
        mixed, first = (self._add("Gather", each, [0]) for each in (self._attend(states, last), states))
        pooled = self._add("Gemm", self._feed(mixed, first, last), *self._pair("pooler.dense"), transB=1)
        self.logits = self._add("Gemm", self._add("Gelu", pooled), *self._pair("classifier"), transB=1)

    def _layer(self, name: str) -> _Layer:
        query, key, value = (
            self._pair(f"{name}.attention.self.{part}_proj") for part in ("query", "key", "value")
        )
        scale = (3 * self.width) ** -0.5
        query = query[0] * scale, query[1] * scale
        return _Layer(
            name,
            _quantized(*map(np.concatenate, zip(query, key, value, strict=True))),
            self._position_table(*key),
            self._position_table(*query),
            _quantized(*self._pair(f"{name}.attention.output.dense")),
            _quantized(*self._pair(f"{name}.intermediate.dense")),
            _quantized(*self._pair(f"{name}.output.dense")),
        )

    def _position_table(self, weight: Floats, bias: Floats) -> Floats:
        table = (self.positions @ weight.T + bias).reshape(-1, self.heads, self.width)
        return np.ascontiguousarray(table.transpose(1, 2, 0))

    def _attend(self, states: str, layer: _Layer) -> str:
        joined = self._linear(states, layer.attention)
        split = self._add(
            "Transpose", self._add("Reshape", joined, [0, 3, self.heads, -1]), perm=[1, 2, 0, 3]
        )
        queries, keys, values = (self._add("Gather", split, part) for part in range(3))
        scores = self._add("MatMul", queries, self._turned(keys))
        scores = self._add("Add", scores, self._by_position(queries, layer.position_keys, self.rows))
        scores = self._add(
            "Add", scores, self._turned(self._by_position(keys, layer.position_queries, self.columns))
        )
        mixed = self._add("MatMul", self._add("Softmax", scores), values)
        return self._add("Reshape", self._add("Transpose", mixed, perm=[1, 0, 2]), [0, -1])

    def _by_position(self, states: str, table: Floats, rows: str) -> str:
        scores = self._add("MatMul", states, self._add("Slice", table, *self.used, [2]))
        return self._add("GatherElements", scores, rows, axis=2)

    def _feed(self, mixed: str, states: str, layer: _Layer) -> str:
        attended = self._linear(mixed, layer.mixing)
        states = self._normalize(self._add("Add", attended, states), f"{layer.name}.attention.output")
        widened = self._add("Gelu", self._linear(states, layer.widening))
        narrowed = self._linear(widened, layer.narrowing)
        return self._normalize(self._add("Add", narrowed, states), f"{layer.name}.output")

    def _linear(self, states: str, dense: _Dense) -> str:
        """Each token is scaled to a largest activation of one, and scaled back after the product."""
        size = self._add("Max", self._add("ReduceMax", self._add("Abs", states), [1]), np.float32(1e-6))
        scaled = self._add("Div", states, size)
        product = self._add(
            "DynamicQuantizeMatMul", scaled, dense.weight, dense.scales, domain=runtime.EXTENSIONS
        )
        return self._add("Add", self._add("Mul", product, size), dense.bias)

    def _normalize(self, states: str, name: str) -> str:
        return self._add("LayerNormalization", states, *self._pair(f"{name}.LayerNorm"), epsilon=self.epsilon)

    def _turned(self, matrices: str) -> str:
        return self._add("Transpose", matrices, perm=[0, 2, 1])

    def _pair(self, name: str) -> tuple[Floats, Floats]:
        weight, bias = (self.weights.get_tensor(f"{name}.{part}") for part in ("weight", "bias"))
        return weight.astype(np.float32), bias.astype(np.float32)

    def _add(self, operator: str, *inputs: Any, **attributes: Any) -> str:
        """An input is the name of an earlier step, or a constant."""
        name = f"step {len(self.nodes)}"
        names = [one if isinstance(one, str) else f"{name} input {at}" for at, one in enumerate(inputs)]
        self.constants |= {
            key: np.asarray(one) for key, one in zip(names, inputs, strict=True) if key is not one
        }
        self.nodes.append(helper.make_node(operator, names, [name], **attributes))
        return name
