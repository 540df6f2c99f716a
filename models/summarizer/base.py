"""Cuts a flan-t5 down to a lower-case English vocabulary and our depth."""

import json
import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from tokenizers import Tokenizer, decoders, models, normalizers, pre_tokenizers

from models.summarizer.model import Network, Size
from screentell.schema.summary import Style
from screentell.summaries.writers.encoding import MARKERS, marker

VOCABULARY = 9984
_SPACE = "▁"
_PIECE = re.compile(rf"{_SPACE}?(?:[a-z]+|[ -~•]?)")


def start(texts: Iterable[str], size: Size) -> tuple[Tokenizer, Network]:
    """Keeps the pieces that `texts` use, then the commonest other English ones."""
    pieces = json.loads(Path(hf_hub_download(size.base, "tokenizer.json")).read_text())["model"]["vocab"]
    # Lower-case pieces come first, so "▁bluetooth" borrows from "▁Bluetooth" only as there is no other.
    sources: dict[str, int] = {}
    for index in sorted(range(3, len(pieces)), key=lambda index: not pieces[index][0].islower()):
        if _PIECE.fullmatch(piece := pieces[index][0].lower()):
            sources.setdefault(piece, index)
    whole = _tokenizer([(piece, pieces[index][1]) for piece, index in sources.items()])
    uses = Counter(token for text in texts for token in whole.encode(text).tokens)
    english = Path(hf_hub_download("google-bert/bert-base-uncased", "vocab.txt")).read_text().split()
    ranks = {_SPACE + word: rank for rank, word in enumerate(english)}

    def priority(piece: str) -> float:
        common = 2 - ranks[piece] / 10_000 if piece in ranks else 0
        return 1e9 if len(piece.lstrip(_SPACE)) <= 1 else uses[piece] + max(0, common)

    kept = sorted(sources, key=priority, reverse=True)[: VOCABULARY - 3 - len(MARKERS)]
    tokenizer = _tokenizer([(piece, pieces[sources[piece]][1]) for piece in kept])

    weights = load_file(hf_hub_download(size.base, "model.safetensors"))
    rows = [0, 1, 2, *[2] * len(MARKERS), *(sources[piece] for piece in kept)]
    network = Network(len(rows), size)
    state = _renamed(weights, size) | {"embedding.weight": weights["shared.weight"][rows]}
    network.load_state_dict(state | {"head.weight": weights["lm_head.weight"][rows]}, strict=False)
    table = network.embedding.weight
    with torch.no_grad():
        # A marker starts out as a separator that also means its own name.
        for name in MARKERS:
            words = {Style.PLAIN: "plain", Style.SCREEN2WORDS: "display"}.get(name, name.replace("_", " "))
            meaning = table[tokenizer.encode(words).ids].mean(0)
            is_style = name in list(Style)
            table[marker(name, tokenizer)] = (
                table[0] + 0.5 * meaning
                if is_style
                else 0.6 * (weights["shared.weight"][sources[_SPACE + "|"]] + meaning)
            )
    return tokenizer, network


def _tokenizer(pieces: list[tuple[str, float]]) -> Tokenizer:
    # In capitals, so that no lower-cased text can spell them.
    reserved = [(f"<{name.upper()}>", 0.0) for name in ("pad", "end", "unknown", *MARKERS)]
    tokenizer = Tokenizer(models.Unigram(reserved + pieces, unk_id=2))
    tokenizer.normalizer = normalizers.Sequence(
        [normalizers.Replace("’", "'"), normalizers.NFKD(), normalizers.StripAccents(), normalizers.Lowercase()]
    )
    tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
    tokenizer.decoder = decoders.Metaspace()
    return tokenizer


def _renamed(weights: dict[str, torch.Tensor], size: Size) -> dict[str, torch.Tensor]:
    projections = {"query": "q", "key": "k", "value": "v", "out": "o"}
    names = {}
    for stack, layers in (("encoder", size.encoder_layers), ("decoder", size.decoder_layers)):
        names[f"{stack}_bias"] = f"{stack}.block.0.layer.0.SelfAttention.relative_attention_bias"
        names[f"{stack}_norm"] = f"{stack}.final_layer_norm"
        feed = 1 if stack == "encoder" else 2
        parts = {ours: f"0.SelfAttention.{theirs}" for ours, theirs in projections.items()}
        parts |= {"self_norm": "0.layer_norm", "feed_norm": f"{feed}.layer_norm"}
        parts |= {
            ours: f"{feed}.DenseReluDense.{theirs}"
            for ours, theirs in (("gate", "wi_0"), ("up", "wi_1"), ("down", "wo"))
        }
        if stack == "decoder":
            parts |= {f"cross_{ours}": f"1.EncDecAttention.{theirs}" for ours, theirs in projections.items()}
            parts["cross_norm"] = "1.layer_norm"
        for index, layer in enumerate(layers):
            names |= {
                f"{stack}.{index}.{ours}": f"{stack}.block.{layer}.layer.{theirs}" for ours, theirs in parts.items()
            }
    return {f"{ours}.weight": weights[f"{theirs}.weight"] for ours, theirs in names.items()}
