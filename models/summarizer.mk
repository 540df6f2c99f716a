# The summariser and the icon classifier. docs/training.md explains each target.
.PHONY: capture-screens train-icons train-summarizer evaluate-summarizer ablate-summarizer gpu-check

capture-screens: install
	$(PY) -m models.summarizer.capture --cache $(CACHE)

train-icons: install-train
	$(TRAIN_PY) -m models.icons.train --data $(DATA) --cache $(CACHE)

train-summarizer: install-train
	$(TRAIN_PY) -m models.summarizer.train --data $(DATA) --cache $(CACHE) $(ARGS)

evaluate-summarizer: install
	$(PY) -m models.summarizer.evaluate --data $(DATA) --cache $(CACHE) $(ARGS)

ablate-summarizer: install-train
	$(TRAIN_PY) -m models.summarizer.ablation --data $(DATA) --cache $(CACHE)

gpu-check: install
	$(PY) -m benchmarks.gpu $(ARGS)
