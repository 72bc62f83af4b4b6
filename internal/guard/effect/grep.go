package effect

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/snaphook/snaphook/internal/guard/shell"
	"github.com/snaphook/snaphook/internal/sys/glob"
)

// Selection narrows an effect on a folder to some of the files in it.
type Selection struct {
	Include, Exclude []string // globs for a name or a path
	SkipHidden       bool
	SkipIgnored      bool // those that git ignores
}

// Takes reports whether a file, relative to the folder, is selected. Whether
// git ignores it is left to the caller.
func (s *Selection) Takes(rel string) bool {
	if s == nil {
		return true
	}
	if glob.Any(s.Exclude, rel) {
		return false
	}
	if len(s.Include) > 0 {
		return glob.Any(s.Include, rel)
	}
	return !s.SkipHidden || !strings.Contains("/"+path.Clean(rel), "/.")
}

func (u *use) excluding(options string) *Selection {
	return &Selection{Exclude: shell.Texts(u.all(options))}
}

const (
	searchValues = "-e -f -m -A -B -C --regexp --file --max-count --after-context --before-context --context "
	grepValues   = searchValues + "-d -D --include --exclude --exclude-dir"
	rgValues     = searchValues + "-g -t -T -r -j -M -d --glob --iglob --type --type-not --replace --max-depth --sort"
)

func grep(u *use) {
	if u.has("-q -c -L --quiet --silent --count --files-without-match") {
		return
	}
	sel := u.excluding("--exclude --exclude-dir")
	sel.Include = shell.Texts(u.all("--include"))
	name := Name(u.Args[0].Text)
	extended := name == "egrep" || name == "ugrep" || u.has("-E -P --extended-regexp --perl-regexp")
	u.search(sel, u.has("-r -R --recursive --dereference-recursive"), extended)
}

func ripgrep(u *use) {
	if u.has("-q -c --quiet --count --count-matches --files --files-without-match") {
		return
	}
	unrestricted := len(u.all("-u --unrestricted"))
	sel := &Selection{
		SkipHidden:  unrestricted < 2 && !u.has("-. --hidden"),
		SkipIgnored: unrestricted < 1 && !u.has("--no-ignore-vcs"),
	}
	for _, kind := range u.all("-t --type") {
		sel.Include = append(sel.Include, "*."+kind.Text)
	}
	sel.addGlobs(shell.Texts(u.all("-g --glob --iglob")))
	u.search(sel, u.Stdin.Source == nil || len(u.operands) > 1, true)
}

// addGlobs takes ripgrep's globs, which overrule what git ignores.
func (s *Selection) addGlobs(globs []string) {
	for _, pattern := range globs {
		if rest, ok := strings.CutPrefix(pattern, "!"); ok {
			s.Exclude = append(s.Exclude, rest)
		} else if pattern != "" {
			s.Include = append(s.Include, pattern)
			s.SkipIgnored = false
		}
	}
}

func (u *use) search(sel *Selection, recursive, extended bool) {
	patterns := u.all("-e --regexp")
	files := u.operands
	if len(patterns) == 0 && len(files) > 0 && !u.has("-f --file") {
		patterns = files[:1]
		files = files[1:]
	}
	if recursive && len(files) == 0 {
		files = shell.Words(".")
	}
	q := query{
		patterns: shell.Texts(patterns), extended: extended,
		fixed:      u.has("-F --fixed-strings") || Name(u.Args[0].Text) == "fgrep",
		ignoreCase: u.has("-i -S --ignore-case --smart-case"),
		invert:     u.has("-v --invert-match"),
		only:       u.has("-o --only-matching"),
		line:       u.has("-x --line-regexp"),
		word:       u.has("-w --word-regexp"),
		before:     u.contextLines("-B -C --before-context --context"),
		after:      u.contextLines("-A -C --after-context --context"),
	}
	if u.has("-l --files-with-matches") {
		u.listMatches(q, files, sel)
		return
	}
	u.selectProcesses(q)
	if len(files) == 0 && !q.invert && !q.only {
		u.picksLine(strings.Join(q.patterns, "|"))
	}
	flags := Searches | when(recursive, Recursive) | when(q.only, MayRedact) | when(q.only && q.spelledOut(), Names)
	u.show(files, Effect{Flags: flags, Words: patterns, Filter: q.filter(), Select: sel})
}

// allLines is a context that takes in the whole of any text.
const allLines = 1 << 30

// contextLines returns the most lines beside a match that some options may ask for.
func (u *use) contextLines(options string) (most int) {
	if u.has("-1 -2 -3 -4 -5 -6 -7 -8 -9 --passthru") {
		return allLines
	}
	for _, count := range u.all(options) {
		n, err := strconv.ParseUint(count.Text, 10, 16)
		if err != nil {
			return allLines
		}
		most = max(most, int(n))
	}
	return most
}

// listMatches outputs the names of the files that have a matching line.
func (u *use) listMatches(q query, files []shell.Word, sel *Selection) {
	if len(files) == 0 {
		return
	}
	f := newFind(files)
	compiled := sync.OnceValue(q.compile)
	f.SkipIgnored = sel.SkipIgnored
	follows := u.has("-R --dereference-recursive --follow")
	f.test = and(func(v *visit) shell.Status {
		if v.Folder {
			v.prune = v.Depth > 0 && (path.Base(v.Path) == ".git" || !(&Selection{Exclude: sel.Exclude}).Takes(v.Path))
			return shell.Failure
		}
		return shell.StatusOf((v.Depth == 0 || sel.Takes(v.Path) && (!v.Link || follows)) &&
			(q.invert || compiled() == nil || compiled().MatchString(v.Text())))
	}, f.act(Action{Kind: Print}))
	u.add(Effect{Kind: List, Find: f})
}

// query is a search for lines.
type query struct {
	patterns                                              []string
	extended, fixed, ignoreCase, invert, only, line, word bool
	before, after                                         int // this many lines around a match come through too
}

// spelledOut reports whether the patterns match only words that they hold themselves.
func (q query) spelledOut() bool {
	text := strings.NewReplacer(`\|`, "", `\(`, "", `\)`, "").Replace(strings.Join(q.patterns, ""))
	return text != "" && !strings.ContainsAny(text, `.[\`+shell.Hole)
}

// filter returns what the search makes of a text. If the pattern is not
// understood, every line may come through.
func (q query) filter() func(string) string {
	compiled := sync.OnceValue(q.compile)
	matching := perLine(func(line string) (string, bool) {
		re := compiled()
		switch {
		case re == nil:
			return line, true
		case q.only:
			return strings.Join(re.FindAllString(line, -1), "\n"), re.MatchString(line)
		}
		return line, re.MatchString(line) != q.invert
	})
	if q.before == 0 && q.after == 0 {
		return matching
	}
	return func(text string) string {
		var shown []string
		lines := slices.Collect(strings.Lines(text))
		next := 0 // the first line that has not been shown
		for i, line := range lines {
			if matching(line) != "" {
				end := i + 1 + min(q.after, len(lines)-i-1)
				shown = append(shown, lines[max(next, i-q.before):end]...)
				next = end
			}
		}
		return strings.Join(shown, "")
	}
}

func (q query) compile() *regexp.Regexp {
	var exprs []string
	for _, expr := range q.patterns {
		if q.fixed {
			expr = regexp.QuoteMeta(expr)
		} else if q.extended && !q.invert {
			expr = withoutLookaround(expr)
		}
		re := compileRegexp(expr, q.extended || q.fixed, q.ignoreCase)
		if re == nil || strings.Contains(expr, shell.Hole) {
			return nil
		}
		exprs = append(exprs, re.String())
	}
	expr := "(?m:" + strings.Join(exprs, "|") + ")"
	switch {
	case len(exprs) == 0:
		return nil
	case q.line:
		expr = "(?m)^" + expr + "$"
	case q.word:
		expr = `\b` + expr + `\b`
	}
	return compileRegexp(expr, true, false)
}

// withoutLookaround returns a Perl pattern that Go can read. It matches the same
// lines, and takes in what the original only looks at.
func withoutLookaround(expr string) string {
	if name, ok := strings.CutSuffix(expr, "(?==)"); ok {
		expr = name + "="
	}
	if rest, ok := strings.CutPrefix(expr, "(?<="); ok {
		expr = "(?:" + rest
	}
	return strings.Replace(expr, `\K`, "", 1)
}

// compileRegexp compiles a POSIX regular expression, basic unless extended.
// It returns nil for one that Go cannot express.
func compileRegexp(expr string, extended, ignoreCase bool) *regexp.Regexp {
	var out strings.Builder
	if ignoreCase {
		out.WriteString("(?i)")
	}
	for i := 0; i < len(expr); i++ {
		escaped := expr[i] == '\\' && i+1 < len(expr)
		if escaped {
			i++
		}
		switch c := expr[i]; {
		case escaped && (c == '<' || c == '>'):
			out.WriteString(`\b`)
		case escaped != (!extended && strings.IndexByte("(){}|+?", c) >= 0): // basic ones swap the two meanings
			out.WriteString(`\` + expr[i:i+1])
		default:
			out.WriteByte(c)
		}
	}
	re, _ := regexp.Compile(out.String()) // nil on error
	return re
}
