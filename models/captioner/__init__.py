"""The optional captioner: a small vision-language model, tuned on the collector's actions."""
