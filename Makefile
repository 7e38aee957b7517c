BINARY := bin/multidim$(shell go env GOEXE)
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo devel)
STAMP = -X main.version=$(VERSION) -X $(shell go list -m)/internal/cli.commit=$(shell git rev-parse --verify --quiet HEAD 2>/dev/null)

.PHONY: build demo test lint e2e e2e-agents fuzz bench adoption related dist e2e-dist

build:
	CGO_ENABLED=0 go build -trimpath -ldflags "$(STAMP)" -o $(BINARY) ./cmd/multidim

# The whole loop, in a throwaway repository.
demo: build
	@bash scripts/demo.sh $(BINARY)

# TESTFLAGS=-race needs a C compiler.
test:
	go test $(TESTFLAGS) ./...

lint:
	@unformatted=$$(gofmt -l action cmd contexts internal); if [ -n "$$unformatted" ]; then echo "run gofmt -w on: $$unformatted"; exit 1; fi
	go vet ./...
	golangci-lint run ./...
	actionlint
	shellcheck .ci/run $$(git ls-files '*.sh')
	ruff check --no-cache scripts

# The real action.yml under act, offline. Linux only.
e2e: build
	bash scripts/e2e.sh $(BINARY)

# The hooks in four real coding agents, offline, with a scripted model. Linux only. ONLY=word picks a client or a scene.
e2e-agents: build
	python3 -B scripts/agents/e2e.py $(BINARY) $(ONLY)

# Each fuzz target for FUZZTIME. `make test` runs their seeds.
FUZZTIME ?= 20s
fuzz:
	@for file in $$(grep -rl '^func Fuzz' --include='*_test.go' .); do \
		for name in $$(sed -n 's/^func \(Fuzz[A-Za-z]*\).*/\1/p' $$file); do \
			go test -run '^$$' -fuzz "^$$name$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 50x $$(dirname $$file) || exit 1; \
		done; \
	done

# DOCS=folder adds the rows on documents; ONLY=word picks rows.
bench: build
	go run ./internal/bench -binary $(BINARY) -docs "$(DOCS)" -only "$(ONLY)"

# Accuracy on public repositories, which are cloned into CLONES: of init and check on those
# of internal/bench/repositories.tsv, and of related decisions on those of internal/bench/superseding.tsv.
CLONES ?= .tools/clones
adoption related: build
	go run ./internal/bench -binary $(BINARY) -accuracy $@ -clones "$(CLONES)"

# Archives, wheels and npm packages, in dist/. ONLY=linux/amd64 picks a platform.
dist:
	STAMP="$(STAMP)" python3 -B scripts/dist/build.py $(VERSION) $(ONLY)

# Installs each of those offline, and runs the demo with it. Linux only.
e2e-dist: dist
	bash scripts/dist/try.sh
