PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed
# What the install copies or compiles. Python sources are used in place.
BUILD_INPUTS := pyproject.toml setup.py setup.cfg CMakeLists.txt package.xml \
	$(wildcard action/* cmake/* config/* launch/* msg/* scripts/* srv/*)

MOBILENET := benchmarks/cache/mobilenetv3_small_100.lamb_in1k.onnx
DINO := benchmarks/cache/dinov2-small.onnx

# Ubuntu 22.04's versions, which ROS 2 Humble runs on.
HUMBLE_PYTHON ?= python3.10
HUMBLE := .venv-humble
HUMBLE_PACKAGES := matplotlib==3.5.1 numba==0.55.1 numpy==1.21.5 opencv-python-headless==4.5.4.60 \
	pillow==9.0.1 scikit-image==0.19.3 scipy==1.8.0 tqdm==4.57.0 hypothesis pytest

.PHONY: demo live test test-humble lint install benchmark network fit

demo: install
	$(BIN)/active-vision demo

live: install
	$(BIN)/active-vision demo --live

test: lint
	$(BIN)/pytest --numprocesses 2 --dist loadfile

test-humble: $(HUMBLE)/.installed
	NUMBA_CACHE_DIR="$(CURDIR)/$(HUMBLE)/numba" PYTHONPATH="$(CURDIR)" \
		$(HUMBLE)/bin/pytest --ignore test/ros --ignore test/pipeline/test_conditions.py

# PYENV_VERSION lets pyenv's shim find a 3.10 that is not the selected version.
$(HUMBLE)/.installed: Makefile
	PYENV_VERSION=3.10 $(HUMBLE_PYTHON) -m venv $(HUMBLE)
	$(HUMBLE)/bin/pip install --quiet --disable-pip-version-check $(HUMBLE_PACKAGES)
	@touch $@

lint: install
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

benchmark: install .venv/.benchmark $(MOBILENET) $(DINO)
	$(BIN)/python -m benchmarks $(SECTIONS)

# Every shipped constant, each after those that it draws on.
fit: export OMP_NUM_THREADS := 1
fit: install $(MOBILENET) $(DINO) .venv-export/.installed
	$(BIN)/python fitting/projections.py
	$(BIN)/python fitting/patch.py
	$(BIN)/python fitting/embedding.py
	$(BIN)/python fitting/maps.py $(MOBILENET)
	PYTHONPATH="$(CURDIR)" .venv-export/bin/python fitting/segmenter.py
	$(BIN)/python fitting/fusion.py $(MOBILENET) $(DINO)
	$(BIN)/python fitting/confidence.py $(MOBILENET) $(DINO)

.venv/.benchmark: pyproject.toml | $(INSTALLED)
	$(BIN)/pip install --quiet --disable-pip-version-check --editable ".[benchmark]"
	@touch $@

# With this file, `make test` also tests the recommended network.
network: $(MOBILENET)

$(MOBILENET): | $(INSTALLED)
	$(BIN)/active-vision model add --output $@

$(DINO): | .venv-export/.installed
	.venv-export/bin/python -m active_vision.cli model add facebook/dinov2-small --output $@

# PyTorch takes gigabytes and only DINOv2 and the segmenter need it, so it has its own environment.
.venv-export/.installed:
	$(PYTHON) -m venv .venv-export
	.venv-export/bin/pip install --quiet --disable-pip-version-check \
		numba onnx "opencv-python-headless<5" scipy timm transformers
	@touch $@

install: $(INSTALLED)

$(INSTALLED): $(BUILD_INPUTS) | $(BIN)/pip
	@echo "Installing into .venv and compiling the ROS interfaces. This takes a few minutes."
	$(BIN)/pip install --quiet --disable-pip-version-check --editable ".[ros,test]"
	$(BIN)/active-vision compile
	@touch $@

$(BIN)/pip:
	$(PYTHON) -m venv .venv
