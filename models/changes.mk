# What agents use. Captures and readings are kept in $(CACHE)/changes.
.PHONY: evaluate-changes evaluate-mcp example-agent

evaluate-changes: install ## Score same_screen on pairs from web apps that it was not tuned on. Needs Chromium.
	$(PY) -m models.changes.evaluate --cache $(CACHE) $(ARGS)

evaluate-mcp: install | .tools/playwright-mcp ## Measure MCP replies against Playwright's snapshots. Needs Chromium and npm.
	$(PY) -m models.changes.replies --cache $(CACHE) --playwright-mcp .tools/playwright-mcp/node_modules/@playwright/mcp/cli.js

example-agent: install | .tools/django ## Watch an agent get past a form's error in Django's admin site. Needs Chromium.
	REQUIRE_TOOLS=1 $(PY) -m pytest --quiet --capture=no tests/test_examples.py -k form_agent

.tools/playwright-mcp:
	npm install --silent --no-save --no-package-lock --prefix $@ @playwright/mcp@0.0.88

.tools/django: | $(UV)
	$(UV) venv --quiet --python $(PY) $@
	$(UV) pip install --quiet --python $@/bin/python -c models/changes/apps/requirements.txt django
