# Labelled web screens, kept in $(CACHE)/gallery. A run resumes where the last one stopped.
.PHONY: capture-gallery

capture-gallery: install ## Capture labelled screens of component libraries, web apps and desktop programs.
	$(PY) -m models.gallery.capture --cache $(CACHE) $(ARGS)
	$(PY) -m models.gallery.apps.capture --cache $(CACHE)
	$(PY) -m models.gallery.programs --cache $(CACHE)
