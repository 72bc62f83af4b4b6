package powershell

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/shell"
	"github.com/snaphook/snaphook/internal/sys/plain"
)

// maxItems bounds a list, as [shell.MaxCommand] bounds a text.
const maxItems = 1 << 16

// value is an object, or a program's output that nothing has looked at yet.
type value struct {
	shell.Word
	lines  *shell.Stream // stands for one value for each line
	isFile bool          // a file, not just its name
	block  *node
	fields []argument // of a hash table
}

// same reports whether two branches have left a variable's item as it was.
func (v value) same(other value) bool {
	return v.Word == other.Word && v.lines == other.lines && v.block == other.block
}

// values is what an expression or a pipeline yields.
type values []value

func text(s string) values { return values{{Word: shell.Word{Text: s}}} }

func output(s shell.Stream) values { return values{{lines: &s}} }

func boolean(status shell.Status) values {
	return text([...]string{shell.Either: shell.Hole, shell.Success: "True", shell.Failure: "False"}[status])
}

func (vs values) add(more values) values {
	if len(vs)+len(more) > maxItems {
		return append(vs.unknown(), more.unknown()...)
	}
	return append(vs, more...)
}

func (vs values) taint() (t shell.Taint) {
	for _, v := range vs {
		t = t.Join(v.Taint)
		if v.lines != nil {
			t = t.Join(v.lines.Taint)
		}
	}
	return t
}

// unknown returns something made from vs.
func (vs values) unknown() values {
	return values{{Word: shell.Word{Text: shell.Hole, Taint: vs.taint()}}}
}

// items returns vs with each output split into its lines.
func (vs values) items(effort shell.Effort) (items values) {
	for _, v := range vs {
		if v.lines == nil {
			items = append(items, v)
			continue
		}
		all := v.lines.Read(effort)
		for line := range strings.Lines(all.Text) {
			items = append(items, value{Word: all.With(strings.TrimRight(line, "\r\n")), isFile: v.isFile})
		}
		if all.Text == "" && (all.Secret || all.Downloaded) {
			items = append(items, value{Word: all.With(shell.Hole)})
		}
	}
	return items
}

func (vs values) words(effort shell.Effort) (words []shell.Word) {
	for _, v := range vs.items(effort) {
		words = append(words, v.Word)
	}
	return words
}

// condensed returns few enough items to loop over.
func (vs values) condensed() values {
	items := vs.items(shell.Thorough)
	words := shell.Condense(items.words(shell.Thorough))
	for i, w := range words {
		items[i].Word = w
	}
	return items[:len(words)]
}

func (vs values) word(separator string) shell.Word { return concat(vs.words(shell.Quick), separator) }

func concat(words []shell.Word, separator string) shell.Word {
	size := 0
	for _, w := range words {
		size += len(w.Text)
		if size > shell.MaxCommand {
			return w.With(shell.Hole)
		}
	}
	return shell.Concat(words, separator)
}

// stream returns vs as a program's input.
func (vs values) stream() shell.Stream {
	var all shell.Buffer
	for _, v := range vs {
		if v.lines != nil {
			all.Add(*v.lines)
		} else {
			all.Add(v.With(v.Text + "\n").Stream())
		}
	}
	return all.Stream()
}

func (vs values) truth() shell.Status {
	w := vs.word("")
	if !w.Known() {
		return shell.Either
	}
	return shell.StatusOf(w.Text != "" && w.Text != "False" && w.Text != "0")
}

// each changes the text of every known item, when that is needed.
func (vs values) each(change func(string) string) values {
	return output(shell.Stream{Taint: vs.taint(), Source: func(effort shell.Effort) string {
		var out strings.Builder
		for _, w := range vs.words(effort) {
			if w.Known() {
				out.WriteString(change(w.Text) + "\n")
			} else {
				out.WriteString(shell.Hole + "\n")
			}
		}
		return out.String()
	}})
}

func property(of values, name string) values {
	switch {
	case len(of) == 1 && of[0].fields != nil:
		for _, field := range of[0].fields {
			if strings.EqualFold(field.name, name) {
				return field.values
			}
		}
	case plain.Listed("fullname path pspath providerpath content line guid", name):
		return of
	case strings.HasPrefix(name, "currentuser"): // of $PROFILE, and as much a start-up file
		return of
	case name == "name":
		return of.each(func(s string) string { return path.Base(slashed(s)) })
	case name == "extension":
		return of.each(path.Ext)
	case plain.Listed("parent directory directoryname", name):
		return of.each(parent)
	case plain.Listed("count length linenumber filename statuscode", name):
		return text(shell.Hole)
	}
	return of.unknown()
}

func parent(name string) string { return path.Dir(strings.TrimRight(slashed(name), "/")) }

func index(of values, at shell.Word) values {
	isList := len(of) > 1 && of[0].lines == nil
	i, err := strconv.ParseUint(at.Text, 10, 16)
	if isList && err == nil && int(i) < len(of) {
		return of[i : i+1 : i+1]
	}
	return property(of, strings.ToLower(at.Text))
}

// split knows no more than that a NAME=value line's name is no secret.
func split(vs, separator values) values {
	if vs.taint().Secret && strings.HasPrefix(separator.word(" ").Text, "=") {
		return append(text(shell.Hole), vs.unknown()...)
	}
	return vs.unknown()
}

func operate(operator string, left, right values) values {
	switch operator {
	case "-not":
		return boolean(left.truth().Not())
	case "-and":
		return boolean(left.truth().And(right.truth()))
	case "-or":
		return boolean(left.truth().Or(right.truth()))
	case "+":
		if len(left) != 1 || left[0].lines != nil {
			return slices.Clip(left).add(right)
		}
		return values{{Word: concat([]shell.Word{left[0].Word, right.word(" ")}, "")}}
	case "-join":
		return values{{Word: left.word(right.word("").Text)}}
	case "-split":
		return split(left, right)
	case "-replace":
		if strings.HasPrefix(right.word(" ").Text, "=.") { // the values are cut off
			return text(shell.Hole)
		}
	case "-in", "-notin":
		return compare(strings.Replace(operator, "in", "contains", 1), right, left)
	case "-eq", "-ne", "-like", "-notlike", "-match", "-notmatch", "-contains", "-notcontains":
		return compare(operator, left, right)
	}
	return slices.Concat(left, right).unknown()
}

// compare reports whether any item on the left passes, whatever its case.
func compare(operator string, left, right values) values {
	want := right.word(" ")
	words := left.words(shell.Quick)
	filters := len(words) > 1 && !strings.HasSuffix(operator, "contains")
	if filters || !want.Known() || !concat(words, "").Known() {
		if len(left) == 1 && left[0].lines == nil {
			return boolean(shell.Either)
		}
		return left.unknown() // on a list, it filters
	}
	test := func(s string) bool { return strings.EqualFold(s, want.Text) }
	if strings.HasSuffix(operator, "like") {
		test = like(want.Text)
	} else if strings.HasSuffix(operator, "match") {
		re, err := regexp.Compile("(?i)" + want.Text)
		if err != nil {
			return boolean(shell.Either)
		}
		test = func(s string) bool { return re.MatchString(s) || re.MatchString(strings.ReplaceAll(s, "/", `\`)) }
	}
	if len(words) == 0 {
		words = shell.Words("")
	}
	found := slices.ContainsFunc(words, func(w shell.Word) bool { return test(w.Text) })
	return boolean(shell.StatusOf(found != strings.HasPrefix(operator, "-n")))
}

// like returns a test for a wildcard pattern, to which case and the kind of slash are nothing.
func like(pattern string) func(string) bool {
	matches := shell.Matcher(strings.ToLower(slashed(pattern)))
	return func(s string) bool { return matches(strings.ToLower(slashed(s))) }
}
