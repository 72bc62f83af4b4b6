# Needs Go, git and make. `make e2e` also needs Linux, and what .ci/run installs.

PREFIX ?= $(HOME)/.local
BINDIR ?= $(PREFIX)/bin
OUT := bin
GOLANGCI_LINT ?= golangci-lint

export CGO_ENABLED := 0

# The runtime samples its first allocation for a profile that nobody reads, which is 2% of
# an event. A //go:debug line may not name these two settings, so they are added to those.
DEBUG_LINES = $(shell go list -f '{{.DefaultGODEBUG}}' ./cmd/snaphook-handler)
NO_PROFILE = -X runtime.godebugDefault=$(DEBUG_LINES),memprofilerate=0,profstackdepth=0

.PHONY: build install test e2e bench lint plugin picture release

build:
	go build -ldflags '$(NO_PROFILE)' -o "$(OUT)/" ./cmd/...

install: build
	@FROM="$(OUT)" BINDIR="$(BINDIR)" sh packaging/install.sh $(ARGS)

test:
	go test $(ARGS) ./...

e2e:
	go test -tags e2e -count=1 -timeout 60m $(ARGS) ./e2e/... ./internal/guard/powershell

bench:
	go run ./bench $(ARGS)

lint:
	go vet -tags e2e ./...
	$(GOLANGCI_LINT) run

# The plugin's hooks derive from the registry; `make test` fails if they lag.
plugin:
	go test ./internal/cli/install -run TestPlugin -update

# Redraws the picture in the README.
picture: build
	docs/picture/draw.sh

# Builds the archives and packages into dist/, and publishes nothing. One build
# at a time keeps the order within an archive, and so its bytes, the same.
release:
	NO_PROFILE='$(NO_PROFILE)' goreleaser release --snapshot --clean --parallelism 1
