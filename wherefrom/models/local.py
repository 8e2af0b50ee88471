"""A transformers chat model on this machine."""

from functools import lru_cache, partial
from typing import Any

import torch
from transformers import NoRepeatNGramLogitsProcessor

from wherefrom.errors import Refusal
from wherefrom.models import llm_settings
from wherefrom.models.chat import Call, NoSummary, Overflow, Reply, Stopped
from wherefrom.models.hub import Located, refusing_unusable
from wherefrom.models.loading import pretrained

# Some models claim contexts that would take hours on a CPU, or more memory than a GPU has.
LONGEST_CONTEXT = 32_768
# Small models fall into loops. A reply may not repeat a run of its own that is this long.
LOOP_TOKENS = 16
LOOKAHEAD = 6


class LocalModel:
    concurrency = 1

    def __init__(self, located: Located) -> None:
        self.revision = located.revision
        self.tokenizer, self.model = _load(located)
        own = getattr(self.model.config.get_text_config(), "max_position_embeddings", LONGEST_CONTEXT)
        self.context = min(own, llm_settings.context_limit() or LONGEST_CONTEXT)

    def complete(self, prompt: str, call: Call) -> Reply:
        room = call.prompt_room(self.context)
        # Tokenizing megabytes only to learn that they are too long would take seconds.
        if len(prompt) > 20 * room:
            raise Overflow(5 * room / len(prompt))
        inputs = self._encode(prompt)
        length = inputs["input_ids"].shape[1]
        if length > room:
            raise Overflow(room / length)
        limit = min(call.reply_room, self.context - length)
        try:
            written = self._generate(inputs.to(self.model.device), length, limit, call)
        except torch.OutOfMemoryError:
            raise Overflow(0.6) from None
        if call.stop.is_set():
            raise Stopped
        call.spend(length, len(written))
        if len(written) >= limit:
            raise NoSummary(f"the model's reply was cut off after {limit:,} tokens")
        return Reply(
            self.tokenizer.decode(written, skip_special_tokens=True), self.revision, {"temperature": 0}
        )

    def _encode(self, prompt: str) -> Any:
        # A document that quotes the model's own control tokens must not end the user's turn.
        for token in self.tokenizer.all_special_tokens:
            prompt = prompt.replace(token, f"{token[0]} {token[1:]}")
        return self.tokenizer.apply_chat_template(
            [{"role": "user", "content": prompt}],
            add_generation_prompt=True,
            enable_thinking=False,
            return_tensors="pt",
        )

    def _generate(self, inputs: Any, length: int, limit: int, call: Call) -> Any:
        no_loops = NoRepeatNGramLogitsProcessor(LOOP_TOKENS)
        generate = partial(
            self.model.generate,
            **inputs,
            max_new_tokens=limit,
            do_sample=False,
            # Quoting the prompt is fine, so the rule sees the reply alone.
            logits_processor=[lambda tokens, scores: no_loops(tokens[:, length:], scores)],
            stopping_criteria=[lambda tokens, scores, **_: call.stop.is_set()],
        )
        try:
            # Summaries reuse their source's wording, so guessing ahead from it saves much of the time.
            return generate(prompt_lookup_num_tokens=LOOKAHEAD)[0, length:]
        except ValueError:
            # A recurrent model cannot take back a wrong guess, and says so only once it has begun.
            return generate()[0, length:]


@lru_cache(maxsize=1)
def _load(located: Located) -> tuple[Any, Any]:
    with refusing_unusable():
        model, tokenizer = pretrained("AutoModelForCausalLM", located.folder, writing=True)
    if not tokenizer.chat_template:
        raise Refusal("This is not a chat model: it has no chat template. Choose an instruction-tuned one.")
    return tokenizer, model
