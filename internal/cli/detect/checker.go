package detect

import (
	"math"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/sys/plain"
)

// A checker is a program that makes a check. It gets those of the project's own
// arguments that choose what it checks, and none that only report or fix.
type checker struct {
	role    role
	program string // as the project names it, with any subcommand
	always  string // the arguments that it gets in any case
	guess   string // and those for a project that does not run it
	flags   string // the options that choose
	valued  string // and those that take a value
	whole   string // the path that it needs where the project names none
	paths   bool   // whether its other arguments are files and folders
}

// usage returns the arguments with which a checker should run in dir.
func (p *project) usage(dir string, k checker) (arguments, doubt string) {
	uses := p.habits.at(dir).running(k.program)
	if unserved := uses.where(habit.needsNoServer); len(unserved) > 0 && slices.ContainsFunc(uses, habit.isServed) {
		uses = unserved
	}
	var choices []choice
	for _, use := range uses {
		if c, ok := p.choiceOf(use, k); ok {
			choices = append(choices, c)
		}
	}
	if len(choices) > 0 {
		best := slices.MinFunc(choices, compareChoices)
		return joined(k.always, best.line), best.doubt
	}
	if len(uses) > 0 {
		doubt = "the project runs it only on special suites, or with arguments that vary"
	}
	return joined(k.always, k.guess, k.whole), doubt
}

// checkWith adds a checker to a part. launcher leads to its program.
func (p *project) checkWith(part *Part, launcher string, k checker, doubts ...string) *Check {
	arguments, doubt := p.usage(part.Dir, k)
	check := part.check(k.role, joined(launcher+k.program, arguments), append(doubts, doubt)...)
	check.program = k.program
	return check
}

func joined(texts ...string) string {
	return strings.Join(slices.DeleteFunc(texts, func(text string) bool { return text == "" }), " ")
}

// A choice is what one use of a checker has it check.
type choice struct {
	options, paths int
	leavesOut      bool
	line           string
	doubt          string // of an option that the line lacks
}

// compareChoices puts the everyday run first. That is one called unit tests, or
// one of everything, or one that names what it leaves out, or else the widest.
func compareChoices(a, b choice) int {
	rank := func(c choice) []int {
		kind := slices.Index([]bool{unitTests().MatchString(c.line), c.options+c.paths == 0, c.leavesOut, true}, true)
		if c.paths == 0 {
			return []int{kind, min(len(c.doubt), 1), c.options, math.MinInt}
		}
		return []int{kind, min(len(c.doubt), 1), c.options, -c.paths}
	}
	return slices.Compare(rank(a), rank(b))
}

var (
	unitTests = lazyRegexp(`(?i)(^|[ =/:-])unit\b`)
	// specialRun matches the name of a suite that is not the everyday one.
	specialRun = lazyRegexp(`(?i)e2e|integration|functional|acceptance|/system|slow|bench|fuzz|smoke|mutation|` +
		`\b(perf|[sd]ast)\b`)
	leavingOut = lazyRegexp(`^-+(skip|exclude|ignore|deselect)|\bnot |^[~!]`)
	// foreignTarget matches one of Rust's that is no machine to work on.
	foreignTarget = lazyRegexp(`\b(wasm32|thumbv\w+|riscv32\w+)-|-unknown-none`)
	// choosingVariable matches one that holds files or features, not options passed through.
	choosingVariable = lazyRegexp(`(?i)^\$[({]?(\w*_)?(file|src|source|path|dir|feature)`)
)

// otherJobs are the options with which a checker does something else.
const otherJobs = "--doc --ignored --no-run --list -list --co --collect-only --help --init --manifest-path -bench -fuzz " +
	"--verifytypes --generate-baseline --set-baseline"

// fewTests are the options that pick some, so that the run says nothing of the others.
const fewTests = "--test --bin --example -run"

// writingOptions take a path that is not checked.
const writingOptions = "--cov --cov-config --source --rootdir --basetemp --cache-dir --output-dir -o -p -r -I -coverpkg"

// choiceOf returns what a use checks, unless that is a special suite or depends on a variable.
func (p *project) choiceOf(use habit, k checker) (choice, bool) {
	args, _ := use.after(k.program)
	if !use.starts(k.program) || args.hasAny(otherJobs) || use.hasAny("miri") || k.role == test && args.hasAny(fewTests) {
		return choice{}, false
	}
	var paths command
	for i, arg := range args {
		option := ""
		if i > 0 {
			option = args[i-1]
		}
		isLeftOut := leavingOut().MatchString(arg) || leavingOut().MatchString(option) && !strings.Contains(option, "=")
		isSpecial := specialRun().MatchString(arg) || k.role == test && plain.HasPrefix(arg, "doc/", "docs/")
		isDropped := arg[0] == '-' && !args[i:i+1].hasAny(k.valued)
		isValue := plain.Listed(k.valued+" "+writingOptions, option)
		switch {
		case isSpecial && !isLeftOut && !isDropped:
			return choice{}, false
		case isValue || isLeftOut:
		case choosingVariable().MatchString(arg), foreignTarget().MatchString(arg), strings.HasPrefix(arg, "../"):
			return choice{}, false
		case strings.HasPrefix(option, "-") && !plain.Listed(k.flags, option) && path.Ext(arg) != "" && arg != ".":
			// A file after an unknown option is likely its value.
		case k.paths && p.isPath(use.dir, arg):
			paths = append(paths, arg)
		}
	}
	own, passed := args, command(nil) // cargo passes on what follows "--"
	if i := slices.Index(args, "--"); i >= 0 {
		own, passed = args[:i], args[i+1:].options(k.flags, k.valued)
	}
	options := own.options(k.flags, k.valued)
	c := choice{options: len(options) + len(passed), paths: len(paths)}
	c.doubt = args.unknownOption(k.always, k.flags, k.valued)
	c.leavesOut = k.role == test && slices.ContainsFunc(options, leavingOut().MatchString)
	if len(paths) == 1 && plain.Listed(". ./ ./...", paths[0]) {
		c.paths = 0 // everything
	}
	if len(paths) == 0 {
		paths = strings.Fields(k.whole)
	}
	words := slices.Concat(options, paths)
	if len(passed) > 0 {
		words = slices.Concat(words, command{"--"}, passed)
	}
	var literal bool
	c.line, literal = words.line()
	return c, literal
}

// isPath reports whether an argument names a file or a folder in dir, or Go's packages there.
func (p *project) isPath(dir, arg string) bool {
	name := strings.TrimSuffix(arg, "/...")
	return filepath.IsLocal(name) && p.exists(dir, name)
}

func (x habit) isServed() bool      { return x.served }
func (x habit) needsNoServer() bool { return x.inCI && !x.served }
