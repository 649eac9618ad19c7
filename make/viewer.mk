# The viewer's page: Biome lints it, and the tests drive it in Chromium and Firefox. It needs npm,
# micromamba, and Debian's apt-get where the browsers are not installed.

BIOME_VERSION := 2.6.12
BIOME := .tools/biome-$(BIOME_VERSION)/node_modules/.bin/biome
GECKODRIVER := .tools/geckodriver/bin/geckodriver

TEST_TOOLS += browsers

.PHONY: browsers lint-viewer

lint: lint-viewer

lint-viewer: $(BIOME)
	$(BIOME) ci --error-on-warnings orchestrator/dwellsim/viewer/web

$(BIOME):
	npm install --silent --no-save --prefix .tools/biome-$(BIOME_VERSION) @biomejs/biome@$(BIOME_VERSION)

$(GECKODRIVER):
	micromamba create -qy -p $(abspath .tools/geckodriver) --override-channels -c conda-forge geckodriver

browsers: $(GECKODRIVER)
	@{ command -v chromedriver && { command -v firefox-esr || command -v firefox; }; } \
		|| { apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -qq \
			--no-install-recommends chromium-driver firefox-esr fonts-liberation; }
