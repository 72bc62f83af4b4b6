# Needs Go, git and make. `make e2e` also needs Linux, bubblewrap and npm.

PREFIX ?= $(HOME)/.local
BINDIR ?= $(PREFIX)/bin
GOLANGCI_LINT ?= golangci-lint

export CGO_ENABLED := 0

.PHONY: build install test e2e bench lint

build:
	go build -o bin/ ./cmd/...

# Each program is renamed into place, so a running agent never finds it missing.
install: build
	@mkdir -p "$(BINDIR)"
	@for p in snaphook-handler snaphook; do \
		cp "bin/$$p" "$(BINDIR)/.$$p.new" && mv -f "$(BINDIR)/.$$p.new" "$(BINDIR)/$$p" || exit 1; \
	done
	@"$(BINDIR)/snaphook" install $(ARGS)

test:
	go test $(ARGS) ./...

e2e:
	go test -tags e2e -count=1 -timeout 60m $(ARGS) ./e2e/...

bench: build
	go run ./bench $(ARGS)

lint:
	go vet -tags e2e ./...
	$(GOLANGCI_LINT) run
