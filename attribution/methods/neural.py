"""The two kinds of neural model: one embeds a text, the other scores a pair of texts."""

import warnings
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import torch
import transformers

from attribution.methods.base import Floats

T = TypeVar("T")

MAX_TOKENS = 512
SPARE_TOKENS = 8  # for special tokens, and for words that split differently at a window's edge
# On a CPU, padding costs as much as text, so small batches of like length are the fastest.
BATCH_TOKENS = {"cpu": 384, "cuda": 16384}

transformers.logging.disable_progress_bar()
transformers.logging.set_verbosity_error()


def choose_device() -> tuple[str, torch.dtype]:
    # Not float16: it is slow on a CPU, and T5 overflows in it.
    if not torch.cuda.is_available():
        return "cpu", torch.float32
    return "cuda", torch.bfloat16 if torch.cuda.is_bf16_supported() else torch.float32


def in_batches(
    run: Callable[[list[T]], Iterable[Floats]], inputs: Sequence[T], lengths: Sequence[int], budget: int
) -> Floats:
    """Apply `run` to inputs of like length, `budget` tokens at a time or fewer if memory runs out."""
    waiting = sorted(range(len(inputs)), key=lambda i: -lengths[i])
    outputs: dict[int, Floats] = {}
    while len(outputs) < len(waiting):
        start = len(outputs)
        longest = max(1, lengths[waiting[start]])
        batch = waiting[start : start + max(1, budget // longest)]
        try:
            outputs.update(zip(batch, run([inputs[i] for i in batch]), strict=True))
        except torch.OutOfMemoryError:
            if len(batch) == 1:
                raise
            budget = len(batch) * longest // 2
            torch.cuda.empty_cache()
    return np.stack([outputs[i] for i in range(len(inputs))])


def unit(vectors: Floats) -> Floats:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)


class Model:
    """A network and its tokenizer, on the best device at hand. `int8` applies on a CPU only."""

    def __init__(self, folder: Path, int8: bool) -> None:
        self.device, dtype = choose_device()
        self.network, self.tokenizer, longest = self._load(folder, dtype)
        self.limit = min(longest, MAX_TOKENS) - SPARE_TOKENS
        self.precision = f"{self.device} {str(dtype).removeprefix('torch.')}"
        if int8 and self.device == "cpu":
            _quantize(self.network)
            self.precision = "cpu int8"

    def count_tokens(self, texts: Sequence[str]) -> list[int]:
        encoded = self.tokenizer(list(texts), add_special_tokens=False, truncation=False, verbose=False)
        return [len(ids) for ids in encoded["input_ids"]]

    def windows(self, texts: Sequence[str], size: int) -> tuple[list[str], list[int]]:
        """Cover the texts with windows of at most `size` tokens. Also gives each text's first window."""
        windows: list[str] = []
        starts = []
        for text, count in zip(texts, self.count_tokens(texts), strict=True):
            starts.append(len(windows))
            windows += self._cut(text, size) if count > size else [text]
        return windows, starts

    def _cut(self, text: str, size: int) -> list[str]:
        spans = self.tokenizer(
            text, add_special_tokens=False, truncation=False, return_offsets_mapping=True, verbose=False
        )["offset_mapping"]
        starts = [*range(0, len(spans) - size, size * 3 // 4), len(spans) - size]
        return [text[spans[start][0] : spans[start + size - 1][1]] for start in starts]

    def _load(self, folder: Path, dtype: torch.dtype) -> tuple[Any, Any, int]:
        raise NotImplementedError


class Embedder(Model):
    """A sentence-transformers model."""

    def embed(self, texts: Sequence[str]) -> Floats:
        """Unit vectors of texts that fit the model."""
        lengths = [count + 2 for count in self.count_tokens(texts)]
        return unit(in_batches(self._encode, texts, lengths, BATCH_TOKENS[self.device]))

    def _encode(self, texts: list[str]) -> Floats:
        vectors = self.network.encode(texts, batch_size=len(texts), show_progress_bar=False)
        return np.asarray(vectors, dtype=np.float32)

    def _load(self, folder: Path, dtype: torch.dtype) -> tuple[Any, Any, int]:
        from sentence_transformers import SentenceTransformer

        network = SentenceTransformer(
            str(folder),
            device=self.device,
            trust_remote_code=False,
            local_files_only=True,
            model_kwargs={"dtype": dtype, "use_safetensors": True},
        )
        return network, network.tokenizer, network.max_seq_length or MAX_TOKENS


class PairScorer(Model):
    """A sequence classifier over pairs of texts: an NLI model or a reranker."""

    @property
    def labels(self) -> dict[str, int]:
        return {name.lower(): index for index, name in self.network.config.id2label.items()}

    def logits(self, statement: str, sources: Sequence[str], label: int, *, source_first: bool) -> Floats:
        """A row of logits for the statement against each source, whatever their lengths.

        An over-long source counts as its window that scores highest on `label`;
        an over-long statement counts as the mean of its windows.
        """
        parts = []
        for part in self.windows([statement], self.limit // 2)[0]:
            used = self.count_tokens([part])[0]
            windows, starts = self.windows(sources, self.limit - used)
            distinct = {window: row for row, window in enumerate(dict.fromkeys(windows))}
            pairs = [(window, part) if source_first else (part, window) for window in distinct]
            lengths = [used + count + 4 for count in self.count_tokens(list(distinct))]
            rows = in_batches(self._classify, pairs, lengths, BATCH_TOKENS[self.device])
            groups = np.split(rows[[distinct[window] for window in windows]], starts[1:])
            parts.append([group[np.argmax(_margin(group, label))] for group in groups])
        return np.mean(parts, axis=0, dtype=np.float32)

    def _classify(self, pairs: list[tuple[str, str]]) -> Floats:
        firsts, seconds = zip(*pairs, strict=True)
        batch = self.tokenizer(
            list(firsts), list(seconds), padding=True, truncation=True, return_tensors="pt"
        )
        with torch.inference_mode():
            return self.network(**batch.to(self.device)).logits.float().cpu().numpy()

    def _load(self, folder: Path, dtype: torch.dtype) -> tuple[Any, Any, int]:
        safely = {"trust_remote_code": False, "local_files_only": True}
        tokenizer = transformers.AutoTokenizer.from_pretrained(folder, **safely)
        network = transformers.AutoModelForSequenceClassification.from_pretrained(
            folder, dtype=dtype, use_safetensors=True, **safely
        )
        return network.to(self.device), tokenizer, tokenizer.model_max_length


def _quantize(network: torch.nn.Module) -> None:
    backend = torch.backends.quantized
    backend.engine = "x86" if "x86" in backend.supported_engines else "qnnpack"
    layers = {torch.nn.Linear: torch.ao.quantization.per_channel_dynamic_qconfig}
    with warnings.catch_warnings(action="ignore"):  # deprecated, but nothing else in torch is as fast
        torch.ao.quantization.quantize_dynamic(network, layers, inplace=True)


def _margin(logits: Floats, label: int) -> Floats:
    """Orders rows as the label's probability does; a reranker has a single logit."""
    if logits.shape[1] == 1:
        return logits[:, 0]
    return logits[:, label] - np.logaddexp.reduce(logits, axis=1)


# A worker loads a model once, and again only if its revision changes. The bounds keep it from holding
# every model ever tried.
@lru_cache(maxsize=3)
def load_embedder(folder: Path, revision: str, int8: bool) -> Embedder:
    return Embedder(folder, int8)


@lru_cache(maxsize=3)
def load_scorer(folder: Path, revision: str, int8: bool) -> PairScorer:
    return PairScorer(folder, int8)
