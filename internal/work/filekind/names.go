package filekind

import (
	"path"
	"strings"

	"github.com/snaphook/snaphook/internal/sys/plain"
)

// This file holds what names say. All of them are in lower case.

// toolFolder lists the names that only tools give.
func toolFolder(parent, name string) bool {
	switch name {
	case "node_modules", "bower_components", "jspm_packages", ".pnpm-store", ".npm", "_cacache", ".next", ".nuxt",
		".output", ".svelte-kit", ".astro", ".angular", ".turbo", ".vite", ".parcel-cache", ".docusaurus", ".expo",
		".nx", ".nyc_output", "storybook-static", "playwright-report", ".sass-cache", ".jekyll-cache", "_site",
		"_build", "__pycache__", "__pypackages__", ".venv", "venv", "site-packages", ".tox", ".nox", ".eggs", ".pixi",
		".pytest_cache", ".mypy_cache", ".ruff_cache", ".hypothesis", ".ipynb_checkpoints", "htmlcov", ".gradle",
		".dart_tool", ".stack-work", "dist-newstyle", "elm-stuff", ".zig-cache", "zig-out", ".build", "deriveddata",
		"cmakefiles", ".terraform", ".terragrunt-cache", ".serverless", "cdk.out", ".direnv", ".cache", ".ccache",
		"autom4te.cache":
		return true
	case "caches":
		return parent == "library"
	case "repository":
		return parent == ".m2"
	case "registry":
		return parent == ".cargo"
	case "cache":
		return plain.Listed("tmp var .yarn bootstrap framework", parent)
	}
	ext := path.Ext(name)
	return ext == ".egg-info" || ext == ".dsym" || strings.HasPrefix(name, "cmake-build-")
}

// sharedName lists the few of those that people give as well.
func sharedName(parent, name string) bool {
	return plain.Listed("venv _site _build .build", name) || name == "cache" && parent == "framework"
}

// usualToolFolder lists the names that tools give, and now and then people.
func usualToolFolder(parent, name string) bool {
	if name == "pods" { // CocoaPods' lies beside the Xcode project; others hold manifests
		return parent == "" || parent == "ios" || parent == "macos"
	}
	return name == "test-results"
}

// buildFolder lists the usual names of a build's output.
func buildFolder(name string) bool {
	return plain.Listed("dist build out target obj coverage test-results", name)
}

// productFolder lists the folders that, if ignored, a build fills.
func productFolder(name string) bool {
	if plain.Listed("bin lib gen generated public site debug release artifacts .vercel .netlify", name) {
		return true
	}
	return strings.HasPrefix(name, "build-") || strings.HasPrefix(name, "build_") || strings.HasPrefix(name, "dist-")
}

func scratchFolder(name string) bool { return plain.Listed("logs tmp temp", name) }

// sourceFolder lists the places where a folder named "build" is a package.
func sourceFolder(name string) bool {
	return plain.Listed("src internal pkg cmd lib components pages routes", name)
}

func dataFolder(_, name string) bool {
	const names = `data .data datasets db database pgdata volumes uploads media storage
		backup backups notes secrets .secrets certs keys`
	return plain.Listed(names, name) || strings.HasSuffix(name, "-data") || strings.HasSuffix(name, "_data")
}

// uploadFolder lists where an application keeps its users' files, as in public/uploads.
func uploadFolder(_, name string) bool { return name == "uploads" || name == "storage" }

// builders returns the files, one of which shows that a tool builds into a
// folder of this name beside it.
func builders(folder string) string {
	switch folder {
	case "dist", "build":
		return `package.json pyproject.toml setup.py build.gradle build.gradle.kts pubspec.yaml
			CMakeLists.txt meson.build`
	case "out", "lib", "coverage", "test-results":
		return "package.json"
	case "target":
		return "Cargo.toml pom.xml build.sbt project.clj dbt_project.yml"
	case "public":
		return "hugo.toml hugo.yaml gatsby-config.js gatsby-config.ts"
	case "site":
		return "mkdocs.yml"
	}
	return ""
}

// installers returns the files, one of which shows that a package manager fills
// a folder of this name beside it.
func installers(folder string) string {
	switch folder {
	case "vendor":
		return "composer.json go.mod Gemfile Cargo.toml"
	case "deps":
		return "mix.exs rebar.config"
	case "pods":
		return "Podfile"
	case "carthage":
		return "Cartfile"
	}
	return ""
}

// dependencyFolder lists the folders that, if ignored, usually hold others' code.
func dependencyFolder(name string) bool {
	return plain.Listed("vendor deps _deps third_party .yarn carthage pods", name)
}

// environmentPart lists what Python makes at the top of a virtual environment.
func environmentPart(name string) bool {
	const names = `bin sbin lib lib64 libexec include share etc var man scripts
		pyvenv.cfg pip-selfcheck.json .gitignore .lock .project cachedir.tag`
	return plain.Listed(names, name)
}

// toolFile recognises a tool's known output.
func toolFile(name string) bool {
	switch path.Ext(name) {
	case ".pid", ".pprof", ".profraw", ".gcda", ".gcno", ".tsbuildinfo", ".ds_store", ".eslintcache",
		".stylelintcache", ".coverage":
		return true
	case ".map":
		return plain.Listed(".js .mjs .cjs .css .ts .mts", path.Ext(strings.TrimSuffix(name, ".map")))
	}
	return objectFile(name) || plain.Listed("thumbs.db coverage.xml lcov.info junit.xml cmakecache.txt nohup.out a.out", name)
}

// objectFile recognises those of them that are never text.
func objectFile(name string) bool {
	switch path.Ext(name) {
	case ".o", ".a", ".so", ".dylib", ".dll", ".exe", ".class", ".rlib", ".rmeta", ".beam", ".pyc", ".pyo", ".swp", ".swo":
		return true
	}
	return false
}

// maybeCompiled recognises the names that compilers share with people's files.
func maybeCompiled(name string) bool {
	return plain.Listed(".out .test .pdb .prof", path.Ext(name)) && !strings.HasSuffix(name, ".env.test")
}

// leftover recognises what programs leave lying about.
func leftover(name string) bool {
	return plain.Listed(".tmp .cache .orig .rej .aux", path.Ext(name)) || editorFile(name) || logFile(name)
}

// editorFile recognises the backups and locks that come and go beside an open file.
func editorFile(name string) bool {
	isLock := strings.HasPrefix(name, ".#") || strings.HasPrefix(name, "~$") || strings.HasPrefix(name, ".~lock.")
	return isLock || strings.HasSuffix(name, "~") || strings.HasSuffix(name, ".kate-swp")
}

// texSource returns the document for which TeX writes a file of this name, or "".
func texSource(name string) string {
	stem, ext, _ := strings.Cut(name, ".")
	if plain.Listed("bbl blg bcf fls fdb_latexmk toc lof lot nav snm out run.xml synctex.gz", ext) {
		return stem + ".tex"
	}
	return ""
}

// lockFile recognises what a package manager works out from a manifest.
func lockFile(name string) bool {
	const names = `package-lock.json pnpm-lock.yaml yarn.lock bun.lock bun.lockb deno.lock cargo.lock go.sum go.work.sum
		uv.lock poetry.lock pdm.lock pipfile.lock gemfile.lock composer.lock podfile.lock package.resolved
		pubspec.lock mix.lock flake.lock packages.lock.json .terraform.lock.hcl`
	return plain.Listed(names, name)
}

func logFile(name string) bool {
	return path.Ext(name) == ".log" || strings.Contains(name, ".log.") && !sourceFile(name)
}

// product recognises the types of file that builds write.
func product(name string) bool {
	const types = `.js .mjs .cjs .css .html .json .xml .txt .map .wasm .png .jpg .svg .ico .webp .woff .woff2 .ttf
		.jar .war .whl .gz .tgz .zip .apk .aab .deb .rpm .d .bin .info .lst .properties .webmanifest .cmake .ninja`
	return plain.Listed(types, path.Ext(name)) || strings.HasSuffix(name, ".d.ts")
}

// document recognises what people write or record, and builds seldom do.
func document(name string) bool {
	const types = `.md .org .tex .rst .ipynb .csv .tsv .parquet .xlsx .ods .docx .odt .pptx .sql .dump .psd .fig
		.mp4 .mov .mkv .wav .ckpt .safetensors .pt .pth`
	stem, _, _ := strings.Cut(name, ".")
	return plain.Listed(types, path.Ext(name)) && !plain.Listed("readme license changelog notice", stem)
}

func sourceFile(name string) bool {
	switch path.Ext(name) {
	case ".go", ".js", ".jsx", ".mjs", ".ts", ".tsx", ".py", ".rb", ".rs", ".java", ".cs", ".php", ".md",
		".c", ".h", ".cc", ".cpp", ".kt", ".swift", ".dart", ".ex", ".cjs", ".mts", ".vue":
		return true
	}
	return false
}

func database(name string) bool {
	file := strings.TrimSuffix(strings.TrimSuffix(name, "-wal"), "-journal")
	return plain.Listed(".db .db3 .sqlite .sqlite3 .duckdb .rdb .aof .mdb", path.Ext(file)) && name != "thumbs.db"
}

// irreplaceable recognises what people keep even among a build's output.
func irreplaceable(rel string) bool { return database(path.Base(rel)) || Secrecy(rel) == Env }

// valuable recognises a secret, a database, data, notes or local settings.
func valuable(rel string) bool {
	const types = `.md .txt .org .tex .ipynb .csv .tsv .parquet .xlsx .docx .sql .dump .tfstate .tfvars
		.ckpt .safetensors .pt .local`
	name := path.Base(rel)
	if plain.Listed(types, path.Ext(name)) || database(name) {
		return true
	}
	if Secrecy(rel) != Public || inFolder(rel, dataFolder) {
		return true
	}
	return strings.Contains(name, ".local.") || strings.Contains(name, ".override.") ||
		strings.HasPrefix(name, "local_settings.")
}
