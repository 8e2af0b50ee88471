"""The neural models: one kind embeds a text, and two score a pair of texts.

torch is imported only for a model that needs it, since that takes seconds.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import numpy as np
from tokenizers import Tokenizer

from wherefrom.models.arrays import Floats, unit
from wherefrom.models.bert import Bert, is_small_bert, settings_in
from wherefrom.models.runtime import on_all_cores

T = TypeVar("T")
M = TypeVar("M", bound="Model")

MAX_TOKENS = 512
SPARE_TOKENS = 8  # for special tokens, and for words that split differently at a window's edge
# On a CPU, padding costs as much as text, so small batches of like length are the fastest.
BATCH_TOKENS = {"cpu": 384, "cuda": 16384}
# The E5 models ask for their prompts on their model cards, and not in their settings.
E5 = re.compile(r"(?<![a-z\d])e5-(small|base|large)(?!-instruct)", re.IGNORECASE)


def in_batches(
    run: Callable[[list[T]], Iterable[Floats]], inputs: Sequence[T], lengths: Sequence[int], budget: int
) -> Floats:
    """Apply `run` to inputs of like length, `budget` tokens at a time or fewer if memory runs out."""
    import torch

    waiting = sorted(range(len(inputs)), key=lambda i: -lengths[i])
    outputs: dict[int, Floats] = {}
    while len(outputs) < len(waiting):
        start = len(outputs)
        longest = max(1, lengths[waiting[start]])
        batch = waiting[start : start + max(1, budget // longest)]
        try:
            with torch.inference_mode():
                outputs.update(zip(batch, run([inputs[i] for i in batch]), strict=True))
        except torch.OutOfMemoryError:
            if len(batch) == 1:
                raise
            budget = len(batch) * longest // 2
            torch.cuda.empty_cache()
    return np.stack([outputs[i] for i in range(len(inputs))])


class Model:
    """A network and its tokenizer. With `int8`, a small BERT runs on the CPU and without torch."""

    network: Any
    device, precision, int8 = "cpu", "cpu int8", True

    def __init__(self, folder: Path, int8: bool) -> None:
        raise NotImplementedError

    def count_tokens(self, texts: Sequence[str]) -> list[int]:
        return [len(self._splitter.encode(text, add_special_tokens=False)) for text in texts]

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
        return np.array(self._splitter.encode(text, add_special_tokens=False).offsets, int).reshape(-1, 2)

    def cut(self, text: str, size: int) -> list[tuple[int, int]]:
        """Where a text's windows start and end. They overlap by a quarter."""
        spans = self.spans(text)
        if len(spans) <= size:
            return [(0, len(text))]
        firsts = [*range(0, len(spans) - size, size * 3 // 4), len(spans) - size]
        return [(spans[first, 0], spans[first + size - 1, 1]) for first in firsts]

    def _use(self, network: Any, tokenizer: Any, longest: float) -> None:
        self.network, self.tokenizer = network, tokenizer
        self.limit = int(min(longest, MAX_TOKENS)) - SPARE_TOKENS
        self._splitter = tokenizer
        if not isinstance(network, Bert):
            weights = next(network.parameters())
            self.device, self.int8 = weights.device.type, False
            self.precision = f"{self.device} {str(weights.dtype).removeprefix('torch.')}"
            # A copy, since transformers turns its own truncation and padding on and off.
            self._splitter = Tokenizer.from_str(getattr(tokenizer, "backend_tokenizer", tokenizer).to_str())
            self._splitter.no_truncation()
            self._splitter.no_padding()

    def _run(self, run: Callable[[list[str]], Floats], texts: Sequence[str], beside: int) -> Floats:
        """A row for each text. `beside` counts the tokens that are read with each."""
        if self.int8:
            return np.vstack(on_all_cores(run, [[text] for text in texts]))
        lengths = [beside + count for count in self.count_tokens(texts)]
        return in_batches(run, texts, lengths, BATCH_TOKENS[self.device])


class Prompts(NamedTuple):
    """What an embedding model wants to read before a statement, and before a source."""

    query: str
    document: str


class Embedder(Model):
    """A sentence-transformers model."""

    def __init__(self, folder: Path, int8: bool) -> None:
        settings = settings_in(folder / "config_sentence_transformers.json")
        named = {name: prompt for name, prompt in (settings.get("prompts") or {}).items() if prompt}
        usual = named.get(settings.get("default_prompt_name"), "")
        name = folder.parents[1].name if folder.parent.name == "snapshots" else folder.name
        if not named and E5.search(name):
            named = {"query": "query: ", "passage": "passage: "}
        document = next((named[name] for name in ("document", "passage", "corpus") if name in named), usual)
        self.prompts, self.usual_prompts = Prompts(named.get("query", usual), document), Prompts(usual, usual)
        if int8 and is_small_bert(folder) and _takes_plain_mean(folder):
            network = Bert(folder)
            longest = settings_in(folder / "sentence_bert_config.json").get("max_seq_length") or MAX_TOKENS
            self._use(network, network.tokenizer, min(longest, len(network.places)))
        else:
            from wherefrom.models.loading import sentence_transformer

            modules = sentence_transformer(folder)
            self._use(modules, modules.tokenizer, modules.max_seq_length or MAX_TOKENS)

    def embed(self, texts: Sequence[str], prompt: str = "") -> Floats:
        """Unit vectors of texts that fit the model."""
        return unit(self._run(partial(self._encode, prompt), texts, self.count_tokens([prompt])[0] + 2))

    def _encode(self, prompt: str, texts: list[str]) -> Floats:
        if self.int8:
            return np.array(
                [self.network.read(self.tokenizer.encode(prompt + t))[0].mean(axis=0) for t in texts]
            )
        # Not `encode`, whose setting up is a large part of the cost of a small batch.
        features = self.network.preprocess(texts, prompt=prompt or None)
        features.update(
            {key: value.to(self.device) for key, value in features.items() if hasattr(value, "to")}
        )
        return self.network(features)["sentence_embedding"].float().cpu().numpy()


def _takes_plain_mean(folder: Path) -> bool:
    """Whether a text's vector is the mean of its tokens' states, with no further layer."""
    modules = [module["type"] for module in settings_in(folder / "modules.json")]
    pooling = settings_in(folder / "1_Pooling" / "config.json")
    modes = [key for key, value in pooling.items() if key.startswith("pooling_mode") and value]
    plain = [f"sentence_transformers.models.{name}" for name in ("Transformer", "Pooling", "Normalize")]
    return (
        modules in (plain, plain[:2])
        and modes == ["pooling_mode_mean_tokens"]
        and pooling.get("include_prompt", True)
        and not settings_in(folder / "sentence_bert_config.json").get("do_lower_case")
    )


class PairModel(Model):
    """A classifier that reads a statement and a source together, whatever their lengths.

    An over-long source counts as its best window, and an over-long statement as the mean of its parts.
    """

    def _rows(self, part: str, sources: Sequence[str]) -> list[Floats]:
        """For each source, a row of `_read` for each of its windows."""
        used = self.count_tokens([part])[0]
        windows, starts = self.windows(sources, self.limit - used)
        distinct = {window: row for row, window in enumerate(dict.fromkeys(windows))}
        rows = self._run(partial(self._read, part), list(distinct), used + 4)
        return np.split(rows[[distinct[window] for window in windows]], starts[1:])

    def _read(self, part: str, windows: list[str]) -> Floats:
        raise NotImplementedError


class Entailer(PairModel):
    """An NLI model. The source is the premise. It never runs in int8, which ruins some of them."""

    def __init__(self, folder: Path, int8: bool = False) -> None:
        from wherefrom.models.loading import pretrained

        network, tokenizer = pretrained("AutoModelForSequenceClassification", folder)
        self._use(network, tokenizer, tokenizer.model_max_length)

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
        batch = self.tokenizer(
            windows, [part] * len(windows), padding=True, truncation=True, return_tensors="pt"
        )
        return self.network(**batch.to(self.device)).logits.float().softmax(dim=1).cpu().numpy()


class Reranker(PairModel):
    """A small BERT cross-encoder with one output, always in int8. The statement is the query."""

    # At this layer a token is most like the tokens of the source that say the same thing.
    LAYER = 4
    # It was trained on short passages, and loses a fact in a long one.
    LONGEST = 256

    def __init__(self, folder: Path, int8: bool = True) -> None:
        network = Bert(folder, self.LAYER)
        self._use(network, network.tokenizer, self.LONGEST)
        # The input vectors of its tokens. They all lean one way, which says nothing about them.
        self.token_vectors = unit(network.words - network.words.mean(axis=0))

    def token_ids(self, texts: Sequence[str]) -> list[list[int]]:
        return [each.ids for each in self.tokenizer.encode_batch_fast(list(texts), add_special_tokens=False)]

    def glance(self, statement: str, sources: Sequence[str]) -> tuple[Floats, Floats]:
        """The spans and cosines of `read`, guessed from the tokens alone, without running the network."""
        own, *others = (self.token_vectors[ids] for ids in self.token_ids([statement, *sources]))
        return self.spans(statement), np.array([(own @ other.T).max(axis=1, initial=0) for other in others])

    def read(self, statement: str, sources: Sequence[str]) -> tuple[Floats, Floats, Floats]:
        """Each source's relevance, the spans of the statement's tokens, and their best cosines in it."""
        spans, parts = [], []
        for start, end in self.cut(statement, self.limit // 2):
            spans.append(self.spans(statement[start:end]) + start)
            parts.append(np.array([rows.max(axis=0) for rows in self._rows(statement[start:end], sources)]))
        relevance = np.mean([part[:, 0] for part in parts], axis=0)
        return relevance, np.vstack(spans), np.hstack([part[:, 1:] for part in parts])

    def _read(self, part: str, windows: list[str]) -> Floats:
        (window,) = windows
        pair = self.tokenizer.encode(part, window)
        inner, last = self.network.read(pair)
        inner, first = unit(inner), pair.type_ids.index(1)
        echoes = (inner[1 : first - 1] @ inner[first:-1].T).max(axis=1, initial=0)
        return np.hstack([self.network.classify(last), echoes])[None]


@lru_cache(maxsize=5)
def load(kind: type[M], folder: Path, revision: str, int8: bool) -> M:
    """A worker loads each revision once. The bound keeps it from holding every model ever tried."""
    return kind(folder, int8)
