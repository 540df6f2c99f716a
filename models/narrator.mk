# The narrator's data and models. Each stage keeps its work in $(CACHE) and resumes from there.
.PHONY: record clips train-pointer train-actions train-captioner evaluate-narrator evaluate-replay evaluate-captioner serve-captioner

record: install ## Record real programs under Xvfb. docs/narrator-model.md lists the system packages.
	$(PY) -m models.collector.record --cache $(CACHE) $(ARGS)

clips: install
	$(PY) -m models.actions.clips --data $(DATA) --cache $(CACHE)

train-pointer: install-train ## Train and export the pointer detector.
	$(TRAIN_PY) -m models.pointer.train --data $(DATA) --cache $(CACHE) $(ARGS)

train-actions: clips install-train ## Train and export the temporal model, from what `make record` made.
	$(TRAIN_PY) -m models.actions.train --data $(DATA) --cache $(CACHE) $(ARGS)

train-captioner: clips install-train ## Tune the optional vision-language captioner, from what `make record` made.
	$(TRAIN_PY) -m models.captioner.train --cache $(CACHE) $(ARGS)

serve-captioner: install-train ## Serve the tuned captioner at http://127.0.0.1:8081/v1.
	$(TRAIN_PY) -m transformers.cli.transformers serve $(CACHE)/captioner/model --host 127.0.0.1 --port 8081 $(ARGS)

evaluate-narrator: clips ## Score the pointer detector and whole narrations.
	$(PY) -m models.pointer.evaluate --data $(DATA)
	$(PY) -m models.actions.evaluate --data $(DATA) --cache $(CACHE) $(ARGS)

evaluate-replay: install ## Record the desktop test programs, and run the replay scripts under Xvfb.
	$(PY) -m models.actions.replay --cache $(CACHE)

evaluate-captioner: install-train ## Compare the untuned, tuned and built-in captioners, after `make evaluate-narrator`.
	$(TRAIN_PY) -m models.captioner.evaluate --cache $(CACHE) $(ARGS)
