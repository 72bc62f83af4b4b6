version: 2
project_name: snaphook

before:
  hooks:
    - go run ./packaging/manuals bin/share

builds:
  - &program
    id: snaphook
    main: ./cmd/snaphook
    binary: snaphook
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X github.com/snaphook/snaphook/internal/sys/version.stamp={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"
  - <<: *program
    id: snaphook-handler
    main: ./cmd/snaphook-handler
    binary: snaphook-handler

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    wrap_in_directory: true
    files:
      - LICENSE
      - README*
      - docs/*
      - { src: packaging/install.sh, strip_parent: true }
      - { src: bin/share/completions/*, dst: completions }
      - { src: bin/share/man/*, dst: man }

# The packages register nothing: each user runs `snaphook install`, or an
# administrator runs it with --managed.
nfpms:
  - formats: [deb, rpm]
    maintainer: The snaphook authors
    description: Everyday hooks, undo and a hook engine for coding agents
    license: MIT
    section: devel
    recommends: [git]
    contents:
      - { src: bin/share/man/*, dst: /usr/share/man/man1/ }
      - { src: bin/share/completions/snaphook.bash, dst: /usr/share/bash-completion/completions/snaphook }
      - { src: bin/share/completions/snaphook.fish, dst: /usr/share/fish/vendor_completions.d/snaphook.fish }
      - { src: bin/share/completions/_snaphook, dst: /usr/share/zsh/vendor-completions/_snaphook, packager: deb }
      - { src: bin/share/completions/_snaphook, dst: /usr/share/zsh/site-functions/_snaphook, packager: rpm }
      - { src: LICENSE, dst: /usr/share/doc/snaphook/copyright }

checksum:
  name_template: checksums.txt

changelog:
  disable: true # CHANGELOG.md is written for users; commits are not
