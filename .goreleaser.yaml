version: 2
project_name: snaphook

env:
  - SOURCE_DATE_EPOCH={{ .CommitTimestamp }} # the date in the manual pages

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
    # With no path, build id or time of its own, one commit always builds the same bytes.
    flags: [-trimpath]
    ldflags:
      - -s -w -buildid=
      - -X github.com/snaphook/snaphook/internal/sys/version.stamp={{ .Version }}
      - '{{ envOrDefault "NO_PROFILE" "" }}' # from the Makefile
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
    builds_info: { owner: root, group: root, mode: 0755, mtime: "{{ .CommitDate }}" }
    files:
      - { src: LICENSE, info: &file { owner: root, group: root, mode: 0644, mtime: "{{ .CommitDate }}" } }
      - { src: README*, info: *file }
      - { src: docs/*, info: *file }
      - { src: packaging/install.sh, strip_parent: true, info: { <<: *file, mode: 0755 } }
      - { src: bin/share/completions/*, dst: completions, info: *file }
      - { src: bin/share/man/*, dst: man, info: *file }

# The packages register nothing: each user runs `snaphook install`, or an
# administrator runs it with --managed.
nfpms:
  - formats: [deb, rpm]
    maintainer: The snaphook authors
    description: &description Everyday hooks, undo and a hook engine for coding agents
    homepage: &homepage https://github.com/snaphook/snaphook
    mtime: "{{ .CommitDate }}"
    license: MIT
    section: devel
    recommends: [git]
    umask: 0o022 # or the files' modes would be those of the checkout
    contents:
      - { src: bin/share/man/*, dst: /usr/share/man/man1/ }
      - { src: bin/share/completions/snaphook.bash, dst: /usr/share/bash-completion/completions/snaphook }
      - { src: bin/share/completions/snaphook.fish, dst: /usr/share/fish/vendor_completions.d/snaphook.fish }
      - { src: bin/share/completions/_snaphook, dst: /usr/share/zsh/vendor-completions/_snaphook, packager: deb }
      - { src: bin/share/completions/_snaphook, dst: /usr/share/zsh/site-functions/_snaphook, packager: rpm }
      - { src: LICENSE, dst: /usr/share/doc/snaphook/copyright, file_info: { mode: 0644 } }

# The formula and the manifest are written into dist/, and uploaded nowhere.
brews:
  - repository: { owner: snaphook, name: homebrew-tap }
    skip_upload: true
    description: *description
    homepage: *homepage
    license: MIT
    install: |
      bin.install "snaphook", "snaphook-handler"
      man1.install Dir["man/*"]
      bash_completion.install "completions/snaphook.bash" => "snaphook"
      zsh_completion.install "completions/_snaphook"
      fish_completion.install "completions/snaphook.fish"
    caveats: Run `snaphook install` to register the hooks with your agent.
    test: |
      assert_match version.to_s, shell_output("#{bin}/snaphook-handler --version")

scoops:
  - repository: { owner: snaphook, name: scoop-bucket }
    skip_upload: true
    description: *description
    homepage: *homepage
    license: MIT
    post_install: ["Write-Host 'Run snaphook install to register the hooks with your agent.'"]

release:
  github: { owner: snaphook, name: snaphook }

checksum:
  name_template: checksums.txt

changelog:
  disable: true # CHANGELOG.md is written for users; commits are not
