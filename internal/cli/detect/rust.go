package detect

import (
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
)

type cargoManifest struct {
	Package *struct {
		Edition any `toml:"edition"` // a year, or a table that points to the workspace's
	} `toml:"package"`
	Workspace *struct {
		Package struct {
			Edition string `toml:"edition"`
		} `toml:"package"`
	} `toml:"workspace"`
}

const (
	cargoFlags  = "--workspace --all --all-features --no-default-features --all-targets --tests --lib --bins -Dwarnings"
	cargoValued = "--features -F --package -p --exclude --skip --test-threads -D -A --deny --allow"
)

func rustParts(p *project) []Part {
	var parts []Part
	for _, dir := range outermost(p.packages("Cargo.toml")) {
		var manifest cargoManifest
		p.readTOML(dir, "Cargo.toml", &manifest)
		part := Part{Language: "Rust", Dir: dir, Sources: []string{"*.rs", "Cargo.toml"}}
		inherited := ""
		if manifest.Workspace != nil {
			inherited = manifest.Workspace.Package.Edition
		}
		addRustfmt(p, &part, inherited)
		h := p.habits.in(dir)
		cargo := func(r role, program string) checker {
			k := checker{role: r, program: program, always: "--quiet", flags: cargoFlags, valued: cargoValued}
			if manifest.Workspace != nil {
				k.guess = "--workspace"
			}
			return k
		}
		if h.run("cargo clippy") || !h.run("cargo") {
			p.checkWith(&part, "", cargo(lint, "cargo clippy"), p.unmentioned(dir, "clippy"))
		}
		tests := cargo(test, "cargo test")
		if h.run("cargo nextest run") {
			tests = cargo(test, "cargo nextest run")
			tests.always = ""
		}
		doubt := ""
		if h.run("cargo xtask", "cargo x", "cargo make") && !h.run(tests.program) {
			doubt = "the project tests through a task of its own, which may choose features"
		}
		if check := p.checkWith(&part, "", tests, doubt); !part.has(lint) {
			check.lesser = "cargo check --quiet"
		}
		parts = append(parts, part)
	}
	return parts
}

var year = lazyRegexp(`^\d{4}$`)

// addRustfmt tells rustfmt each crate's edition, as cargo fmt does: they sort imports differently.
func addRustfmt(p *project, part *Part, inherited string) {
	program := "rustfmt"
	if p.habits.in(part.Dir).running("cargo fmt").run("+nightly") {
		program += " +nightly"
	}
	doubt := ""
	if _, isConfigured := p.nearest(part.Dir, "*rustfmt.toml"); !isConfigured {
		doubt = p.unmentioned(part.Dir, "fmt")
	}
	var crates []Formatter
	count := map[string]int{}
	for _, dir := range p.folders("Cargo.toml") {
		var manifest cargoManifest
		if under(part.Dir, dir) && sideFolder(dir) == "" {
			p.readTOML(dir, "Cargo.toml", &manifest)
		}
		if manifest.Package == nil {
			continue
		}
		edition, _ := manifest.Package.Edition.(string)
		if !year().MatchString(edition) {
			edition = "2015" // for a crate that names none
		}
		if _, inherits := manifest.Package.Edition.(map[string]any); inherits && year().MatchString(inherited) {
			edition = inherited
		}
		command := program + " --edition " + edition
		crates = append(crates, Formatter{Glob: within(dir, "*.rs"), Command: command, Fault: doubt})
		count[command]++
	}
	if len(crates) == 0 {
		return
	}
	usual := slices.MaxFunc(crates, func(a, b Formatter) int { return count[a.Command] - count[b.Command] })
	if crates[0].Glob == within(part.Dir, "*.rs") { // the outer crate's glob takes in all the others
		usual = crates[0]
	}
	part.format("*.rs", usual.Command, doubt)
	unusual := slices.DeleteFunc(crates, func(f Formatter) bool { return f.Command == usual.Command })
	part.Formatters = append(part.Formatters, unusual...)
}

// bundlesUnbuilt doubts a Tauri app, whose build script fails while a file that it bundles is missing.
func (p *project) bundlesUnbuilt(part Part) string {
	for _, dir := range p.folders("tauri.conf.json") {
		if part.Language != "Rust" || !under(part.Dir, dir) {
			continue
		}
		var settings map[string]any
		readJSON(p.read(dir, "tauri.conf.json"), &settings)
		resources := lookUp(settings, "bundle", "resources")
		renamed, _ := resources.(map[string]any)
		files := slices.AppendSeq(texts(lookUp(settings, "bundle", "externalBin"), resources), maps.Keys(renamed))
		for _, file := range files {
			// A program's name ends in that of its system.
			if found, _ := fs.Glob(os.DirFS(p.root), path.Join(dir, file)+"*"); len(found) == 0 {
				return needsBuild
			}
		}
	}
	return ""
}
