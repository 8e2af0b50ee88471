"""A small BERT in int8. It loads in a fraction of the time that importing torch takes."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from onnx import NodeProto, helper
from safetensors.numpy import load_file
from tokenizers import Encoding, Tokenizer

from wherefrom.models import runtime
from wherefrom.models.arrays import Floats

# A wider network is worth a GPU, if there is one.
WIDEST = 384


def settings_in(file: Path) -> Any:
    return json.loads(file.read_bytes()) if file.is_file() else {}


def is_small_bert(folder: Path) -> bool:
    config = settings_in(folder / "config.json")
    return (
        (config.get("model_type"), config.get("hidden_act")) == ("bert", "gelu")
        and config.get("position_embedding_type", "absolute") == "absolute"
        and config["hidden_size"] <= WIDEST
        and "auto_map" not in config
        and all((folder / name).is_file() for name in ("model.safetensors", "tokenizer.json"))
    )


class Bert:
    """Reads one text a call. Nothing is padded, and int8 rounding does not depend on other texts."""

    def __init__(self, folder: Path, inner_layer: int = 0) -> None:
        """`read` gives the last states or, with `inner_layer`, those after it and the first token's last."""
        self.config = settings_in(folder / "config.json")
        self.tokenizer = Tokenizer.from_str((folder / "tokenizer.json").read_text("utf-8"))
        self.tokenizer.no_padding()
        self.tokenizer.no_truncation()
        stored = load_file(folder / "model.safetensors").items()
        self.weights = {name.removeprefix("bert."): each.astype(np.float32) for name, each in stored}
        self._nodes: list[NodeProto] = []
        self._constants: dict[str, Any] = {}
        states = [self._normalize("tokens", "places", "embeddings")]
        layers = self.config["num_hidden_layers"]
        for layer in range(layers):
            first_only = bool(inner_layer) and layer == layers - 1
            states.append(self._layer(states[-1], f"encoder.layer.{layer}", first_only))
        outputs = [states[inner_layer], states[-1]] if inner_layer else states[-1:]
        self.session = runtime.session(self._nodes, ["tokens", "places"], outputs, self._constants)
        del self._nodes, self._constants
        self.words, self.places, self.types = (
            self.weights[f"embeddings.{table}_embeddings.weight"]
            for table in ("word", "position", "token_type")
        )

    def read(self, encoding: Encoding) -> list[Floats]:
        ids, types = encoding.ids[: len(self.places)], encoding.type_ids[: len(self.places)]
        inputs = {
            "tokens": (self.words[ids] + self.types[types])[None],
            "places": self.places[None, : len(ids)],
        }
        return [states[0] for states in self.session.run(None, inputs)]

    def classify(self, states: Floats) -> Floats:
        """A cross-encoder's logits, from its last states."""
        pooled = np.tanh(self.weights["pooler.dense.weight"] @ states[0] + self.weights["pooler.dense.bias"])
        return self.weights["classifier.weight"] @ pooled + self.weights["classifier.bias"]

    def _layer(self, states: str, name: str, first_only: bool) -> str:
        parts = [self._linear(states, f"{name}.attention.self.{part}") for part in ("key", "value")]
        if first_only:
            states = self._add("Gather", [states, self._keep(np.array([0]))], "", axis=1)
        parts.insert(0, self._linear(states, f"{name}.attention.self.query"))
        mixed = self._add("MultiHeadAttention", parts, num_heads=self.config["num_attention_heads"])
        attended = self._linear(mixed, f"{name}.attention.output.dense")
        states = self._normalize(attended, states, f"{name}.attention.output")
        widened = self._add("Gelu", [self._linear(states, f"{name}.intermediate.dense")])
        return self._normalize(self._linear(widened, f"{name}.output.dense"), states, f"{name}.output")

    def _linear(self, states: str, name: str) -> str:
        matrix, scales = runtime.quantize(self.weights.pop(f"{name}.weight").T)
        bias = self.weights.pop(f"{name}.bias")
        return self._add(
            "DynamicQuantizeMatMul", [states, *map(self._keep, (matrix, scales)), "", self._keep(bias)]
        )

    def _normalize(self, states: str, skipped: str, name: str) -> str:
        own = [self._keep(self.weights.pop(f"{name}.LayerNorm.{part}")) for part in ("weight", "bias")]
        summed = self._add("Add", [states, skipped], "")
        return self._add("LayerNormalization", [summed, *own], "", epsilon=self.config["layer_norm_eps"])

    def _keep(self, array: Any) -> str:
        self._constants[name := f"constant {len(self._constants)}"] = array
        return name

    def _add(
        self, operator: str, inputs: list[str], domain: str = runtime.EXTENSIONS, **attributes: Any
    ) -> str:
        name = f"step {len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, inputs, [name], domain=domain, **attributes))
        return name
