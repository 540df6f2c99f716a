"""A SmolVLM, asked as the service asks a remote captioner."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional
from transformers import AutoModelForImageTextToText, AutoProcessor

from models.captioner.config import Config
from models.captioner.data import Example, pictures
from models.common.cache import cached, digest
from models.common.training import DEVICE
from screentell.recordings.captions.vlm import PROMPT
from screentell.vision.images import Image

_END = "<end_of_utterance>"
_ANSWERED_TOGETHER = 64


class Vlm:
    def __init__(self, name: str | Path) -> None:
        # Split into tiles, the four pictures would cost fourteen times as much. The crops already hold the detail.
        self.processor = AutoProcessor.from_pretrained(name, do_image_splitting=False)
        self.network = AutoModelForImageTextToText.from_pretrained(name, dtype=torch.bfloat16).to(DEVICE).eval()

    def prompts(self, examples: Sequence[Example], cache: Path) -> list[Tensor]:
        """Each example's prompt as embeddings, which tuning leaves as they are."""
        folder, source = cache / "captioner/prompts", f"{self.network.name_or_path} {PROMPT}".encode()
        return [
            cached(folder, digest(source, *(one.tobytes() for one in four)), partial(self._embedded, four))
            for four in pictures(examples)
        ]

    @torch.no_grad()
    def _embedded(self, images: list[Image]) -> Tensor:
        content = [*({"type": "image"} for _ in images), {"type": "text", "text": PROMPT}]
        text = self.processor.apply_chat_template([{"role": "user", "content": content}], add_generation_prompt=True)
        inputs = self.processor(text=text, images=[images], return_tensors="pt").to(DEVICE)
        seen = self.network.model.get_image_features(inputs["pixel_values"], inputs["pixel_attention_mask"])
        embedded: Tensor = self.network.get_input_embeddings()(inputs["input_ids"])
        embedded[inputs["input_ids"] == self.network.config.image_token_id] = torch.cat(seen.pooler_output)
        return embedded.cpu()

    def loss(self, lessons: Sequence[tuple[Tensor, str]]) -> Tensor:
        """Each lesson is a prompt and its answer. All prompts are of one length."""
        prompts, texts = torch.cat([prompt for prompt, _ in lessons]), [f" {words}{_END}" for _, words in lessons]
        answers = self.processor.tokenizer(
            texts, add_special_tokens=False, padding=True, padding_side="right", return_tensors="pt"
        ).to(DEVICE)
        tokens = answers["input_ids"]
        embedded = torch.cat([prompts.to(DEVICE), self.network.get_input_embeddings()(tokens[:, :-1])], dim=1)
        with torch.autocast(DEVICE.type, torch.bfloat16):
            logits = self.network(inputs_embeds=embedded, logits_to_keep=tokens.shape[1], use_cache=False).logits
        is_said = answers["attention_mask"].bool()
        return functional.cross_entropy(logits[is_said].float(), tokens[is_said])

    def answers(self, prompts: Sequence[Tensor]) -> list[str]:
        said = []
        for batch in torch.cat(list(prompts)).split(_ANSWERED_TOGETHER):
            tokens = self.network.generate(
                inputs_embeds=batch.to(DEVICE),
                attention_mask=torch.ones(batch.shape[:2], dtype=torch.long, device=DEVICE),
                max_new_tokens=Config.longest_answer,
                do_sample=False,
            )
            said += [" ".join(text.split()) for text in self.processor.batch_decode(tokens, skip_special_tokens=True)]
        return said
