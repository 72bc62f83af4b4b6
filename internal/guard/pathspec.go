package guard

import (
	"path"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/shell"
)

// pathspec is the paths that a git command is limited to, from the root.
type pathspec struct{ include, exclude []string }

// pathspec reads git's path arguments. An unknown one may be any path.
func (j *judgement) pathspec(r *repo, dir string, words []shell.Word) (p pathspec) {
	prefix := r.rel(dir)
	for _, w := range words {
		text, top, exclude := magic(w.Text)
		switch {
		case !w.Known():
			text = ""
		case top:
		case shell.IsAbs(text):
			text = r.rel(j.disk.find(dir, text, nofollow).path)
		default:
			text = path.Join(prefix, text)
		}
		if text = path.Clean("/" + text)[1:]; !exclude {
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

// magic splits :/, :! or :(top,exclude) from a path. What it makes of the other
// magic words takes in at least the paths that git would.
func magic(spec string) (text string, top, exclude bool) {
	if long, ok := strings.CutPrefix(spec, ":("); ok {
		words, text, _ := strings.Cut(long, ")")
		if exclude = strings.Contains(words, "exclude"); strings.Contains(words, "icase") && !exclude {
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

func (p pathspec) has(rel string) bool {
	covers := func(spec string) bool {
		return spec == "" || within("/"+rel, "/"+spec) || strings.ContainsAny(spec, "*?[") && shell.Matcher(spec)(rel)
	}
	return slices.ContainsFunc(p.include, covers) && !slices.ContainsFunc(p.exclude, covers)
}
