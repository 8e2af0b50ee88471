"""The one way that torch loads a model: on the best device that works, and without running its code."""

import logging
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import torch
import transformers

logger = logging.getLogger("wherefrom")

NO_CODE = {"trust_remote_code": False, "local_files_only": True}
# Pickles run code, and a model's settings could name an attention kernel to download and run.
SAFE_WEIGHTS = {"use_safetensors": True, "attn_implementation": None}
CPU_BFLOAT16 = ("avx512_bf16", "amx_bf16", "bf16")

transformers.logging.disable_progress_bar()
transformers.logging.set_verbosity_error()


@cache
def choose_device(writing: bool = False) -> tuple[str, torch.dtype]:
    """Scores on a CPU stay in float32. A model that is `writing` takes bfloat16 if the CPU has it."""
    # Never float16, in which T5 overflows, nor an emulated bfloat16, which is many times slower.
    if torch.cuda.is_available():
        try:
            dtype = (
                torch.bfloat16 if torch.cuda.is_bf16_supported(including_emulation=False) else torch.float32
            )
            # torch also lists a GPU that its build has no kernels for, or whose memory is all taken.
            probe = torch.ones(8, 8, device="cuda", dtype=dtype)
            (probe @ probe).sum().item()
            return "cuda", dtype
        except (RuntimeError, AssertionError, torch.cuda.DeferredCudaCallError) as error:
            _leave_gpu(error)
    # Older versions of torch cannot tell.
    offered: Mapping[str, object] = getattr(torch.cpu, "get_capabilities", dict)()
    return "cpu", torch.bfloat16 if writing and any(map(offered.get, CPU_BFLOAT16)) else torch.float32


def pretrained(auto_class: str, folder: Path, *, writing: bool = False) -> tuple[Any, Any]:
    """A network, loaded by the class of transformers with this name, and its tokenizer."""
    device, dtype = choose_device(writing)
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder, **NO_CODE)
    network = getattr(transformers, auto_class).from_pretrained(
        folder, dtype=dtype, **SAFE_WEIGHTS, **NO_CODE
    )
    return _placed(network, device), tokenizer


def sentence_transformer(folder: Path) -> Any:
    from sentence_transformers import SentenceTransformer

    device, dtype = choose_device()
    weights = {"dtype": dtype, **SAFE_WEIGHTS}
    return _placed(SentenceTransformer(str(folder), device="cpu", model_kwargs=weights, **NO_CODE), device)


def _placed(network: Any, device: str) -> Any:
    try:
        return network.to(device).eval()
    except torch.OutOfMemoryError as error:
        _leave_gpu(error)
        network.to("cpu")
        torch.cuda.empty_cache()
        return network.float().eval()


def _leave_gpu(error: Exception) -> None:
    logger.warning("The GPU cannot be used, so the CPU takes over: %s", str(error).partition("\n")[0])
