package world

import (
	"path"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/shell"
)

// Pathspec is the paths that a git command is limited to, from the root.
type Pathspec struct{ include, exclude []string }

// Pathspec reads git's path arguments. An unknown one may be any path.
func (r *Repo) Pathspec(dir string, words []shell.Word) (p Pathspec) {
	prefix := r.rel(dir)
	for _, w := range words {
		text, fromTop, exclude := cutMagic(w.Text)
		switch {
		case !w.Known():
			text = ""
		case !fromTop && shell.IsAbs(text):
			text = r.rel(r.world.Find(dir, text, NoFollow).Path)
		case !fromTop:
			text = path.Join(prefix, text)
		}
		text = path.Clean("/" + text)[1:]
		if !exclude {
			p.include = append(p.include, text)
		} else if w.Known() {
			p.exclude = append(p.exclude, text)
		}
	}
	if len(p.include) == 0 && len(p.exclude) > 0 {
		p.include = []string{prefix}
	}
	return p
}

// cutMagic splits :/, :! or :(top,exclude) from a path. What it makes of the
// other magic words takes in at least the paths that git would.
func cutMagic(spec string) (text string, fromTop, exclude bool) {
	if long, ok := strings.CutPrefix(spec, ":("); ok {
		words, text, _ := strings.Cut(long, ")")
		exclude = strings.Contains(words, "exclude")
		if strings.Contains(words, "icase") && !exclude {
			text = ""
		}
		return strings.ReplaceAll(text, "**/", "*"), strings.Contains(words, "top"), exclude
	}
	short, ok := strings.CutPrefix(spec, ":")
	if !ok {
		return spec, false, false
	}
	text = strings.TrimLeft(short, "/!^")
	signs := short[:len(short)-len(text)]
	return text, strings.Contains(signs, "/"), strings.ContainsAny(signs, "!^")
}

// Whole reports whether p takes in the whole worktree.
func (p Pathspec) Whole() bool { return p.names("") }

// names reports whether p has a path itself, rather than a folder or a pattern.
func (p Pathspec) names(rel string) bool { return slices.Contains(p.include, rel) }

// within returns a path if p has it, and otherwise what p names under it.
func (p Pathspec) within(rel string) (paths []string) {
	if p.has(rel) {
		return []string{rel}
	}
	for _, spec := range p.include {
		if Within("/"+spec, "/"+rel) {
			paths = append(paths, spec)
		}
	}
	return paths
}

func (p Pathspec) has(rel string) bool {
	covers := func(spec string) bool {
		if spec == "" || Within("/"+rel, "/"+spec) {
			return true
		}
		return strings.ContainsAny(spec, "*?[") && shell.Matcher(spec)(rel)
	}
	return slices.ContainsFunc(p.include, covers) && !slices.ContainsFunc(p.exclude, covers)
}
