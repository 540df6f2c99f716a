# The classifier that tells a line's script.
.PHONY: train-scripts evaluate-scripts train-text

SCRIPT_FONTS := fonts-dejavu-core fonts-inter fonts-liberation2 fonts-nanum fonts-noto-cjk fonts-noto-core \
	fonts-noto-ui-core fonts-open-sans fonts-roboto-unhinted

# Unpacked, not installed, which would change the fonts of every program on the machine.
$(CACHE)/scripts/fonts:
	mkdir -p $@.part && cd $@.part && apt-get download $(SCRIPT_FONTS) && for deb in *.deb; do dpkg -x $$deb .; done
	mv $@.part $@

train-scripts: install-train | $(CACHE)/scripts/fonts ## Train and export the script classifier.
	$(TRAIN_PY) -m models.scripts.train --data $(DATA) --cache $(CACHE) $(ARGS)

evaluate-scripts: install ## Score the script check and the language's name.
	$(PY) -m models.scripts.evaluate --data $(DATA) --cache $(CACHE) $(ARGS)

train-text: install-train | $(CACHE)/scripts/fonts ## Distil the text detector and the quick recognizer.
	$(TRAIN_PY) -m models.text.train --data $(DATA) --cache $(CACHE) $(ARGS)
