# The summariser and the icon classifier. docs/training.md explains each target.
.PHONY: capture-screens train-icons train-summarizer evaluate-summarizer ablate-summarizer compare-writers gpu-check

capture-screens: install ## Capture desktop and web screens to train on.
	$(PY) -m models.summarizer.capture --cache $(CACHE)

train-icons: install-train ## Train the icon classifier.
	$(TRAIN_PY) -m models.icons.train --data $(DATA) --cache $(CACHE) $(ARGS)

train-summarizer: install-train ## Train the summariser on the data in DATA.
	$(TRAIN_PY) -m models.summarizer.train --data $(DATA) --cache $(CACHE) $(ARGS)

evaluate-summarizer: install ## Score the summariser on the test apps.
	$(PY) -m models.summarizer.evaluate --data $(DATA) --cache $(CACHE) $(ARGS)

ablate-summarizer: install-train ## Measure what each input adds.
	$(TRAIN_PY) -m models.summarizer.ablation --data $(DATA) --cache $(CACHE)

compare-writers: install-train ## Try a larger base, no made-up screens, and fewer real ones.
	$(TRAIN_PY) -m models.summarizer.trials --data $(DATA) --cache $(CACHE)

gpu-check: ## Compare a GPU's answers with the CPU's, and time it. DEVICE=tensorrt checks TensorRT.
ifeq ($(DEVICE),auto)
	@$(MAKE) gpu-check DEVICE=cuda
else
	@$(MAKE) install-runtime
	$(PY) -m benchmarks.gpu --device $(DEVICE) $(ARGS)
endif
