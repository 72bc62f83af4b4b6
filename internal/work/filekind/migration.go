package filekind

import (
	"path"
	"strings"
)

// Migration reports whether a path is a versioned file in a migrations folder.
func Migration(name string) bool {
	name = strings.ToLower(name)
	for folder := range strings.FieldsSeq("/migrations/ /migration/ /db/migrate/ /alembic/versions/ /drizzle/") {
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
