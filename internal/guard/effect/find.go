package effect

import (
	"math"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/snaphook/snaphook/internal/guard/shell"
	"github.com/snaphook/snaphook/internal/sys/plain"
)

// Find is a search of folders, and what is done with what it finds.
type Find struct {
	Roots    []shell.Word
	MaxDepth int
	Actions  []Action
	// Rest stands for the matches in a part that was not searched, such as
	// "\ufdd0.pyc". It is a bare [shell.Hole] if names do not narrow the search.
	Rest string
	// Narrow says that the search selects by more than being a file or a folder.
	Narrow bool
	// OnlyEmpty says that all it selects is empty.
	OnlyEmpty bool
	// SkipIgnored says that it leaves out what git ignores.
	SkipIgnored bool

	minDepth int
	test     predicate
}

// Entry is a file or folder that a search comes across.
type Entry struct {
	Path   string // as find would print it
	Depth  int
	Folder bool
	Link   bool
	Empty  func() bool
	Size   func() (bytes int64, known bool)
	Age    func() (since time.Duration, known bool) // of its last change
	Text   func() string                            // a file's content, or its start
}

// Action is something that a search does to the paths that reach it.
type Action struct {
	Kind  Kind         // Print, Delete or Each
	Flags Flag         // for Delete
	Words []shell.Word // for Each, with {} for a path
	Paths []shell.Word // filled in by [Find.Visit]
	Names bool         // Print: only the last part of each path
}

// predicate evaluates a part of find's expression on a visit.
type predicate func(*visit) shell.Status

type visit struct {
	Entry
	prune bool
}

// Visit hands an entry to the actions that it may reach, and reports whether
// the search goes on below it.
func (f *Find) Visit(e Entry) bool {
	v := visit{Entry: e}
	if e.Depth >= f.minDepth {
		f.test(&v)
	}
	return e.Folder && !v.prune && e.Depth < f.MaxDepth
}

// act returns a predicate that adds paths to a new action.
func (f *Find) act(a Action) predicate {
	i := len(f.Actions)
	f.Actions = append(f.Actions, a)
	return func(v *visit) shell.Status {
		f.Actions[i].Paths = append(f.Actions[i].Paths, shell.Word{Text: v.Path})
		if a.Kind == Each {
			return shell.Either
		}
		return shell.Success
	}
}

func newFind(roots []shell.Word) *Find {
	if len(roots) == 0 {
		roots = shell.Words(".")
	}
	return &Find{Roots: roots, MaxDepth: math.MaxInt, Rest: shell.Hole, Narrow: true}
}

func find(u *use) {
	args := withoutFindOptions(u.Args[1:])
	n := slices.IndexFunc(args, func(w shell.Word) bool {
		return strings.HasPrefix(w.Text, "-") || plain.Listed("( !", w.Text)
	})
	if n < 0 {
		n = len(args)
	}
	p := findParser{Find: newFind(args[:n]), args: args[n:]}
	p.Narrow = false
	p.OnlyEmpty = selectsOnlyEmpty(p.args)
	p.test = p.or()
	if len(p.Actions) == 0 {
		p.test = and(p.test, p.act(Action{Kind: Print}))
	}
	u.add(Effect{Kind: List, Find: p.Find})
}

// selectsOnlyEmpty reports whether an expression has -empty before its actions, and no way round it.
func selectsOnlyEmpty(expression []shell.Word) bool {
	first := func(words string) int {
		return slices.IndexFunc(expression, func(w shell.Word) bool { return plain.Listed(words, w.Text) })
	}
	empty := first("-empty")
	if empty < 0 || first("-o -or , ! -not") >= 0 {
		return false
	}
	return empty < first("-delete -exec -execdir -ok -okdir -print -print0")
}

// withoutFindOptions skips the options that GNU's and BSD's find take before their folders.
func withoutFindOptions(args []shell.Word) []shell.Word {
	for len(args) > 1 {
		switch option := args[0].Text; {
		case option == "-D":
			args = args[2:]
		case plain.Listed("-H -L -P -E -X -d -f -s -x --", option) || strings.HasPrefix(option, "-O"):
			args = args[1:]
		default:
			return args
		}
	}
	return args
}

// findParser reads find's expression by recursive descent.
type findParser struct {
	*Find
	args    []shell.Word
	depth   int
	negated bool
}

func (p *findParser) next() string {
	if len(p.args) == 0 {
		return ""
	}
	text := p.args[0].Text
	p.args = p.args[1:]
	return text
}

func (p *findParser) at(words string) bool {
	return len(p.args) > 0 && plain.Listed(words, p.args[0].Text)
}

func (p *findParser) or() predicate {
	left := always(shell.Success)
	for len(p.args) > 0 && !p.at("-o -or , )") {
		left = and(left, p.primary())
	}
	if p.at("-o -or ,") {
		p.next()
		return not(and(not(left), not(p.or())))
	}
	return left
}

func (p *findParser) primary() predicate {
	p.depth++
	if p.depth > shell.MaxDepth {
		return p.unbounded()
	}
	defer func() { p.depth-- }()
	op := p.next()
	p.Narrow = p.Narrow || !plain.Listed("( -type -mindepth -depth -xdev -delete -exec -execdir -print -print0", op)
	switch op {
	case "(":
		defer p.next()
		return p.or()
	case "!", "-not":
		p.negated = !p.negated
		defer func() { p.negated = !p.negated }()
		return not(p.primary())
	case "-name", "-iname", "-path", "-ipath", "-wholename", "-regex", "-iregex":
		return p.name(op, p.next())
	case "-type", "-xtype": // a broken link is all that -xtype l selects
		kinds := p.next()
		p.Narrow = p.Narrow || kinds == "l"
		return func(v *visit) shell.Status {
			kind := "f"
			if v.Folder {
				kind = "d"
			} else if v.Link {
				kind = "l"
			}
			return shell.StatusOf(strings.Contains(kinds, kind))
		}
	case "-size":
		return size(p.next())
	case "-mtime":
		return age(p.next(), 24*time.Hour)
	case "-mmin":
		return age(p.next(), time.Minute)
	case "-empty":
		return func(v *visit) shell.Status { return shell.StatusOf(v.Empty()) }
	case "-maxdepth", "-mindepth":
		if n, err := strconv.Atoi(p.next()); err == nil && op == "-maxdepth" {
			p.MaxDepth = n
		} else if err == nil {
			p.minDepth = n
		}
	case "-prune":
		return func(v *visit) shell.Status { v.prune = true; return shell.Success }
	case "-delete":
		return p.act(Action{Kind: Delete})
	case "-print", "-print0":
		return p.act(Action{Kind: Print})
	case "-exec", "-execdir", "-ok", "-okdir":
		end := slices.IndexFunc(p.args, func(w shell.Word) bool { return w.Text == ";" || w.Text == "+" })
		if end < 0 {
			end = len(p.args)
		}
		words := p.args[:end]
		p.args = p.args[min(end+1, len(p.args)):]
		return p.act(Action{Kind: Each, Words: words})
	case "-fprintf":
		p.args = p.args[min(2, len(p.args)):]
	case "-a", "-and", "-true", "-depth", "-xdev", "-mount", "-follow":
	default: // a test of owner or mode, or its value
		return always(shell.Either)
	}
	return always(shell.Success)
}

// unbounded gives up on an expression, and takes it to delete whatever it finds.
func (p *findParser) unbounded() predicate {
	p.args = nil
	return p.act(Action{Kind: Delete})
}

func (p *findParser) name(op, glob string) predicate {
	fold := func(s string) string { return s }
	if op[1] == 'i' {
		fold = strings.ToLower
	}
	matches := shell.Matcher(fold(glob))
	switch {
	case strings.Contains(glob, shell.Hole):
		return always(shell.Either)
	case strings.HasSuffix(op, "regex"):
		basic := compileRegexp(`^\(`+glob+`\)$`, false, op[1] == 'i')
		extended := compileRegexp("^("+glob+")$", true, op[1] == 'i')
		matches = func(s string) bool {
			return basic != nil && basic.MatchString(s) || extended != nil && extended.MatchString(s)
		}
	case op == "-name" || op == "-iname":
		if !p.negated && !p.at("-prune") {
			p.Rest = strings.ReplaceAll(glob, "*", shell.Hole)
		}
		return func(v *visit) shell.Status { return shell.StatusOf(matches(fold(path.Base(v.Path)))) }
	}
	return func(v *visit) shell.Status { return shell.StatusOf(matches(fold(v.Path))) }
}

// size reads +10M, -1k or 0. Sizes are rounded up to the unit, by default a block.
func size(spec string) predicate {
	digits := strings.Trim(spec, "+-ckMG")
	sign, suffix, _ := strings.Cut(spec, digits)
	n, err := strconv.ParseInt(digits, 10, 64)
	if err != nil {
		return always(shell.Either)
	}
	unit := int64(512)
	if suffix != "" {
		unit = 1 << (10 * max(strings.Index("ckMG", suffix), 0))
	}
	return func(v *visit) shell.Status {
		bytes, known := v.Size()
		if !known {
			return shell.Either
		}
		units := (bytes + unit - 1) / unit
		return shell.StatusOf(sign == "+" && units > n || sign == "-" && units < n || sign == "" && units == n)
	}
}

// age reads +7 or -1. Systems round differently, so an age within a unit of the limit may go either way.
func age(spec string, unit time.Duration) predicate {
	n, err := strconv.ParseInt(spec, 10, 32)
	if err != nil || !plain.HasPrefix(spec, "+", "-") {
		return always(shell.Either)
	}
	return func(v *visit) shell.Status {
		since, known := v.Age()
		beyond := float64(since)/float64(unit) - math.Abs(float64(n))
		if !known || math.Abs(beyond) <= 1 {
			return shell.Either
		}
		return shell.StatusOf(beyond > 0 == (spec[0] == '+'))
	}
}

func always(status shell.Status) predicate { return func(*visit) shell.Status { return status } }

func not(p predicate) predicate { return func(v *visit) shell.Status { return p(v).Not() } }

func and(left, right predicate) predicate {
	return func(v *visit) shell.Status {
		first := left(v)
		if first == shell.Failure {
			return first
		}
		return first.And(right(v))
	}
}

// ls lists names when its output is no more than that.
func ls(u *use) {
	if u.has("-l -R -s -i -g -o") {
		return
	}
	f := newFind(u.operands)
	hidden := u.has("-a -A --all --almost-all")
	itself := u.has("-d --directory")
	names := f.act(Action{Kind: Print, Names: true})
	paths := f.act(Action{Kind: Print})
	f.MaxDepth = 1
	f.test = func(v *visit) shell.Status {
		v.prune = itself
		switch {
		case v.Depth == 0 && (itself || !v.Folder):
			return paths(v)
		case v.Depth == 1 && (hidden || !strings.HasPrefix(path.Base(v.Path), ".")):
			return names(v)
		}
		return shell.Failure
	}
	u.add(Effect{Kind: List, Find: f})
}

// fd is read as the search that finds at least as much.
func fd(u *use) {
	action := Action{Kind: Print}
	if i := u.place("-x -X --exec --exec-batch"); i > 0 {
		action = Action{Kind: Each, Words: slices.Clip(u.Args[i+1:])}
		if !strings.Contains(shell.Concat(action.Words, " ").Text, "{}") {
			action.Words = append(action.Words, shell.Word{Text: "{}"})
		}
		u.Args = u.Args[:i]
		u.parse(u.row)
	}
	f := newFind(u.from(1))
	f.SkipIgnored = !u.has("-I -u --no-ignore-vcs --unrestricted")
	expr := u.operand(0).Text
	glob := u.has("-g --glob")
	hidden := u.has("-H -u --hidden")
	extensions := shell.Texts(u.all("-e --extension"))
	folders := strings.HasPrefix(u.text("-t --type"), "d")
	search := query{patterns: []string{expr}, extended: true, ignoreCase: true}.filter()
	f.minDepth = 1
	f.test = and(func(v *visit) shell.Status {
		name := path.Base(v.Path)
		v.prune = !hidden && strings.HasPrefix(name, ".")
		named := glob && shell.Matcher(expr)(name) || !glob && search(name) != ""
		typed := len(extensions) == 0 || slices.Contains(extensions, strings.TrimPrefix(path.Ext(name), "."))
		wanted := !v.prune && (v.Folder || !folders)
		return shell.StatusOf(wanted && named && typed)
	}, f.act(action))
	u.add(Effect{Kind: List, Find: f})
}

// globDelete deletes what a pattern with ** matches.
func globDelete(glob shell.Word) Effect {
	root, pattern := doublestar.SplitPattern(glob.Text)
	f := newFind([]shell.Word{glob.With(root)})
	if !strings.Contains(pattern, "**") {
		f.MaxDepth = strings.Count(pattern, "/") + 1
	}
	f.Rest = strings.ReplaceAll(path.Base(pattern), "*", shell.Hole)
	f.minDepth = 1
	f.test = and(func(v *visit) shell.Status {
		rel := strings.TrimPrefix(v.Path[len(root):], "/")
		hidden := strings.HasPrefix(rel, ".") && !strings.Contains("/"+pattern, "/.")
		return shell.StatusOf(!hidden && doublestar.MatchUnvalidated(pattern, rel))
	}, f.act(Action{Kind: Delete, Flags: Recursive}))
	return Effect{Kind: List, Find: f}
}
