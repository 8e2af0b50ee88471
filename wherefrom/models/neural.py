"""The neural models: one kind embeds a text, and two score a pair of texts."""

import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import torch
import transformers

from wherefrom.models.arrays import Floats, unit

T = TypeVar("T")
M = TypeVar("M", bound="Model")

MAX_TOKENS = 512
SPARE_TOKENS = 8  # for special tokens, and for words that split differently at a window's edge
# On a CPU, padding costs as much as text, so small batches of like length are the fastest.
BATCH_TOKENS = {"cpu": 384, "cuda": 16384}
# Pickles run code, and a model's settings could name an attention kernel to download and run.
SAFE_WEIGHTS = {"use_safetensors": True, "attn_implementation": None}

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


class Model:
    """A network and its tokenizer, on the best device at hand. `int8` applies on a CPU only."""

    max_tokens = MAX_TOKENS

    def __init__(self, folder: Path, int8: bool) -> None:
        self.device, dtype = choose_device()
        self.network, self.tokenizer, longest = self._load(folder, dtype)
        self.limit = min(longest, self.max_tokens) - SPARE_TOKENS
        self.precision = f"{self.device} {str(dtype).removeprefix('torch.')}"
        self.int8 = int8 and self.device == "cpu"
        if self.int8:
            with self._threads():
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
            windows += [text[start:end] for start, end in self.cut(text, size)] if count > size else [text]
        return windows, starts

    def spans(self, text: str) -> Floats:
        """Where each token starts and ends."""
        encoded = self.tokenizer(
            text, add_special_tokens=False, truncation=False, return_offsets_mapping=True, verbose=False
        )
        return np.array(encoded["offset_mapping"], int).reshape(-1, 2)

    def cut(self, text: str, size: int) -> list[tuple[int, int]]:
        """Where a text's windows start and end. They overlap by a quarter."""
        spans = self.spans(text)
        if len(spans) <= size:
            return [(0, len(text))]
        firsts = [*range(0, len(spans) - size, size * 3 // 4), len(spans) - size]
        return [(spans[first, 0], spans[first + size - 1, 1]) for first in firsts]

    def _run(self, run: Callable[[list[str]], Floats], texts: Sequence[str], lengths: list[int]) -> Floats:
        with self._threads(), torch.inference_mode():
            return in_batches(run, texts, lengths, BATCH_TOKENS[self.device])

    @contextmanager
    def _threads(self) -> Iterator[None]:
        """Steps in int8 are so short that, on a busy machine, threads mostly wait for each other."""
        usual = torch.get_num_threads()
        torch.set_num_threads(1 if self.int8 else usual)
        try:
            yield
        finally:
            torch.set_num_threads(usual)

    def _load(self, folder: Path, dtype: torch.dtype) -> tuple[Any, Any, int]:
        raise NotImplementedError


class Embedder(Model):
    """A sentence-transformers model."""

    def embed(self, texts: Sequence[str]) -> Floats:
        """Unit vectors of texts that fit the model."""
        lengths = [count + 2 for count in self.count_tokens(texts)]
        return unit(self._run(self._encode, texts, lengths))

    def _encode(self, texts: list[str]) -> Floats:
        # Not `encode`, whose setting up is a large part of the cost of a small batch.
        prompt = self.network.prompts.get(self.network.default_prompt_name)
        features = self.network.preprocess(texts, prompt=prompt)
        features.update(
            {key: value.to(self.device) for key, value in features.items() if torch.is_tensor(value)}
        )
        return self.network(features)["sentence_embedding"].float().cpu().numpy()

    def _load(self, folder: Path, dtype: torch.dtype) -> tuple[Any, Any, int]:
        from sentence_transformers import SentenceTransformer

        network = SentenceTransformer(
            str(folder),
            device=self.device,
            trust_remote_code=False,
            local_files_only=True,
            model_kwargs={"dtype": dtype, **SAFE_WEIGHTS},
        )
        return network.eval(), network.tokenizer, network.max_seq_length or MAX_TOKENS


class PairModel(Model):
    """A classifier that reads a statement and a source together, whatever their lengths.

    An over-long source counts as its best window, and an over-long statement as the mean of its parts.
    """

    def _rows(self, part: str, sources: Sequence[str]) -> list[Floats]:
        """For each source, a row of `_read` for each of its windows."""
        used = self.count_tokens([part])[0]
        windows, starts = self.windows(sources, self.limit - used)
        distinct = {window: row for row, window in enumerate(dict.fromkeys(windows))}
        lengths = [used + count + 4 for count in self.count_tokens(list(distinct))]
        rows = self._run(partial(self._read, part), list(distinct), lengths)
        return np.split(rows[[distinct[window] for window in windows]], starts[1:])

    def _tokenize(self, firsts: list[str], seconds: list[str]) -> Any:
        batch = self.tokenizer(firsts, seconds, padding=True, truncation=True, return_tensors="pt")
        return batch.to(self.device)

    def _read(self, part: str, windows: list[str]) -> Floats:
        raise NotImplementedError

    def _load(self, folder: Path, dtype: torch.dtype) -> tuple[Any, Any, int]:
        safely = {"trust_remote_code": False, "local_files_only": True}
        tokenizer = transformers.AutoTokenizer.from_pretrained(folder, **safely)
        network = transformers.AutoModelForSequenceClassification.from_pretrained(
            folder, dtype=dtype, **SAFE_WEIGHTS, **safely
        )
        return network.to(self.device), tokenizer, tokenizer.model_max_length


class Entailer(PairModel):
    """An NLI model. The source is the premise."""

    @property
    def labels(self) -> dict[str, int]:
        return {name.lower(): index for index, name in self.network.config.id2label.items()}

    def probabilities(self, statement: str, sources: Sequence[str]) -> Floats:
        """A row for each source, and a column for each label."""
        label = self.labels["entailment"]
        parts = [
            [rows[rows[:, label].argmax()] for rows in self._rows(statement[start:end], sources)]
            for start, end in self.cut(statement, self.limit // 2)
        ]
        return np.mean(parts, axis=0)

    def _read(self, part: str, windows: list[str]) -> Floats:
        logits = self.network(**self._tokenize(windows, [part] * len(windows))).logits
        return logits.float().softmax(dim=1).cpu().numpy()


class Reranker(PairModel):
    """A BERT cross-encoder with one output. The statement is the query."""

    # At this layer a token is most like the tokens of the source that say the same thing.
    LAYER = 4
    # It was trained on short passages, and loses a fact in a long one.
    max_tokens = 256

    def read(self, statement: str, sources: Sequence[str]) -> tuple[Floats, Floats, Floats]:
        """Each source's relevance, the spans of the statement's tokens, and their best cosines in it."""
        spans, parts = [], []
        for start, end in self.cut(statement, self.limit // 2):
            spans.append(self.spans(statement[start:end]) + start)
            parts.append(np.array([rows.max(axis=0) for rows in self._rows(statement[start:end], sources)]))
        relevance = np.mean([part[:, 0] for part in parts], axis=0)
        return relevance, np.vstack(spans), np.hstack([part[:, 1:] for part in parts])

    def _read(self, part: str, windows: list[str]) -> Floats:
        batch = self._tokenize([part] * len(windows), windows)
        output = self.network(**batch, output_hidden_states=True)
        states = torch.nn.functional.normalize(output.hidden_states[self.LAYER].float(), dim=-1)
        cosines = states[:, 1 : 1 + self.count_tokens([part])[0]] @ states.mT
        in_source = (batch.token_type_ids == 1) & (batch.input_ids != self.tokenizer.sep_token_id)
        echoes = (cosines * in_source[:, None]).amax(dim=2)
        return torch.hstack([output.logits.float(), echoes]).cpu().numpy()


def _quantize(network: torch.nn.Module) -> None:
    backend = torch.backends.quantized
    backend.engine = "x86" if "x86" in backend.supported_engines else "qnnpack"
    layers = {torch.nn.Linear: torch.ao.quantization.per_channel_dynamic_qconfig}
    with warnings.catch_warnings(action="ignore"):  # deprecated, but nothing else in torch is as fast
        torch.ao.quantization.quantize_dynamic(network, layers, inplace=True)


@lru_cache(maxsize=5)
def load(kind: type[M], folder: Path, revision: str, int8: bool) -> M:
    """A worker loads each revision once. The bound keeps it from holding every model ever tried."""
    return kind(folder, int8)
