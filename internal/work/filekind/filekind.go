// Package filekind tells from a path alone what kind of file it names.
//
// Paths use forward slashes. Letter case is ignored, as some file systems do.
// The tables are switches because they cost nothing at start-up.
package filekind

import (
	"path"
	"strings"
)

// Disposable reports whether a path, relative to its project, is or lies in
// build output, a cache or a log: something that a tool can make again.
func Disposable(rel string) bool {
	rel = strings.ToLower(strings.TrimSuffix(rel, "/"))
	if Generated(rel) {
		return true
	}
	// People also give these names to folders of their own.
	return inFolder(rel, outputFolder) && !database(path.Base(rel)) && Secrecy(rel) != Env
}

// Generated is [Disposable] for the names that only tools give, and so holds
// outside a project too.
func Generated(name string) bool {
	name = strings.ToLower(strings.TrimSuffix(name, "/"))
	return inFolder(name, generatedFolder) || generatedFile(path.Base(name))
}

func inFolder(rel string, is func(parent, name string) bool) bool {
	parent := ""
	for part := range strings.SplitSeq(rel, "/") {
		if is(parent, part) {
			return true
		}
		parent = part
	}
	return false
}

// Precious reports whether a path that git ignores still holds what no tool
// can make again: a secret, a database, data, notes or local settings.
func Precious(rel string) bool {
	rel = strings.ToLower(strings.TrimSuffix(rel, "/"))
	if Disposable(rel) || inFolder(path.Dir(rel), dependencyFolder) {
		return false
	}
	name := path.Base(rel)
	switch path.Ext(name) {
	case ".md", ".txt":
		return !inFolder(rel, productFolder) || inFolder(rel, dataFolder)
	case ".org", ".tex", ".ipynb", ".csv", ".tsv", ".parquet", ".xlsx", ".docx", ".sql", ".dump",
		".tfstate", ".tfvars", ".ckpt", ".safetensors", ".pt", ".local":
		return true
	}
	return database(name) || Secrecy(rel) != Public || inFolder(rel, dataFolder) ||
		strings.Contains(name, ".local.") || strings.Contains(name, ".override.") || strings.HasPrefix(name, "local_settings.")
}

// Migration reports whether a path is a versioned file in a migrations folder.
func Migration(name string) bool {
	name = strings.ToLower(name)
	for _, folder := range [...]string{"/migrations/", "/migration/", "/db/migrate/", "/alembic/versions/", "/drizzle/"} {
		i := strings.LastIndex("/"+name, folder)
		if i < 0 {
			continue
		}
		rest := strings.TrimPrefix(("/" + name)[i+len(folder):], "versions/")
		if strings.Count(rest, "/") > 1 || prose(rest) || Disposable(rest) {
			return false
		}
		return versioned(rest) || versioned(path.Base(rest))
	}
	return false
}

func prose(name string) bool {
	switch path.Ext(name) {
	case ".md", ".mdx", ".rst", ".adoc", ".html":
		return true
	}
	return false
}

// versioned recognises 001_init, V2__users, m20240101_x, Version2024 and
// Alembic's 3f9a1c2b7d4e_init.
func versioned(name string) bool {
	for _, prefix := range [...]string{"", "v", "m", "version"} {
		if rest, ok := strings.CutPrefix(name, prefix); ok && rest != "" && '0' <= rest[0] && rest[0] <= '9' {
			return true
		}
	}
	hash, _, _ := strings.Cut(name, "_")
	return len(hash) == 12 && strings.Trim(hash, "0123456789abcdef") == ""
}

func generatedFolder(parent, name string) bool {
	switch name {
	case "node_modules", "bower_components", "jspm_packages", ".pnpm-store", ".npm", "_cacache", ".next", ".nuxt", ".output",
		".svelte-kit", ".astro", ".angular", ".turbo", ".vite", ".parcel-cache", ".docusaurus", ".expo", ".nx", ".nyc_output",
		"storybook-static", "playwright-report", "test-results", ".sass-cache", ".jekyll-cache", "_site", "_build",
		"__pycache__", ".venv", "venv", "site-packages", ".tox", ".nox", ".eggs", ".pytest_cache", ".mypy_cache",
		".ruff_cache", ".hypothesis", ".ipynb_checkpoints", "htmlcov", ".gradle", ".dart_tool", ".stack-work",
		"dist-newstyle", ".zig-cache", "zig-out", ".build", "deriveddata", "cmakefiles", ".terraform",
		".terragrunt-cache", ".serverless", "cdk.out", ".direnv", ".cache", ".ccache":
		return true
	case "pods": // CocoaPods' lies beside the Xcode project; others hold manifests
		return parent == "" || parent == "ios" || parent == "macos"
	case "caches":
		return parent == "library"
	case "repository":
		return parent == ".m2"
	case "registry":
		return parent == ".cargo"
	}
	return strings.HasSuffix(name, ".egg-info") || strings.HasSuffix(name, ".dsym") || strings.HasPrefix(name, "cmake-build-")
}

func outputFolder(parent, name string) bool {
	switch name {
	case "dist", "build", "out", "target", "obj", "coverage", "logs", "tmp", "temp":
		return !sourceFolder(parent)
	}
	return false
}

// dependencyFolder lists the folders that, if ignored, a package manager fills.
func dependencyFolder(_, name string) bool {
	switch name {
	case "vendor", "deps", "_deps", "third_party", ".yarn", "carthage", "elm-stuff", ".pixi", "__pypackages__":
		return true
	}
	return false
}

// productFolder lists the folders that, if ignored, a build fills. The text
// files in them are no one's notes.
func productFolder(_, name string) bool {
	switch name {
	case "bin", "lib", "gen", "generated", "public", "site", "debug", "release", "artifacts", ".vercel", ".netlify":
		return true
	}
	return strings.HasPrefix(name, "build-") || strings.HasPrefix(name, "build_") || strings.HasPrefix(name, "dist-")
}

// sourceFolder lists the places where a folder named "build" is a package.
func sourceFolder(name string) bool {
	switch name {
	case "src", "internal", "pkg", "cmd", "lib", "components", "pages", "routes":
		return true
	}
	return false
}

func generatedFile(name string) bool {
	switch path.Ext(name) {
	case ".log", ".tmp", ".pid", ".cache", ".swp", ".swo", ".orig", ".rej", ".pyc", ".pyo", ".o", ".a", ".so", ".dylib", ".dll",
		".exe", ".pdb", ".class", ".test", ".prof", ".pprof", ".profraw", ".gcda", ".gcno", ".out", ".tsbuildinfo", ".aux",
		".ds_store", ".eslintcache", ".stylelintcache", ".coverage":
		return !strings.HasSuffix(name, ".env.test")
	}
	switch name {
	case "thumbs.db", "coverage.xml", "lcov.info", "junit.xml", "cmakecache.txt":
		return true
	}
	return strings.HasSuffix(name, "~") || strings.HasSuffix(name, "s.map") || strings.Contains(name, ".log.") && !sourceFile(name)
}

// Source reports whether a file's name is that of code or of a script.
func Source(name string) bool {
	name = strings.ToLower(name)
	return sourceFile(name) || path.Ext(name) == ".sh"
}

func sourceFile(name string) bool {
	switch path.Ext(name) {
	case ".go", ".js", ".jsx", ".mjs", ".ts", ".tsx", ".py", ".rb", ".rs", ".java", ".cs", ".php", ".md",
		".c", ".h", ".cc", ".cpp", ".kt", ".swift", ".dart", ".ex", ".cjs", ".mts", ".vue":
		return true
	}
	return false
}

func dataFolder(_, name string) bool {
	switch name {
	case "data", ".data", "datasets", "db", "database", "pgdata", "volumes", "uploads", "media", "storage",
		"backup", "backups", "notes", "secrets", ".secrets", "certs", "keys":
		return true
	}
	return strings.HasSuffix(name, "-data") || strings.HasSuffix(name, "_data")
}

func database(name string) bool {
	switch path.Ext(strings.TrimSuffix(strings.TrimSuffix(name, "-wal"), "-journal")) {
	case ".db", ".db3", ".sqlite", ".sqlite3", ".duckdb", ".rdb", ".aof", ".mdb":
		return name != "thumbs.db"
	}
	return false
}
