package effect

import (
	"cmp"
	"encoding/base64"
	"encoding/hex"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/shell"
)

var textPrograms = []program{
	{names: "cat bat batcat less more tac strings", values: "-l --language", does: showLines},
	{names: "head tail", values: "-n -c -s --lines --bytes", does: showLines},
	{names: "sort", values: "-k -t -o -S -T --key --output", does: sortLines},
	{names: "uniq", values: "-f -s -w", does: uniq},
	{names: "shuf", values: "-n -i -o --output", does: sortLines},
	{names: "cmp", needs: "-l -b --verbose --print-bytes", does: showChanged},
	{names: "grep egrep fgrep ggrep zgrep", values: grepValues, does: grep},
	{names: "rg ag ack", values: rgValues, does: ripgrep},
	{names: "sed gsed", values: "-e -f -l --expression --file", does: sed},
	{names: "awk gawk mawk nawk", values: "-F -v -f -i --field-separator --file", does: awk},
	{names: "cut", values: "-d -f -c -b --delimiter --fields --characters", does: cut},
	{names: "tr", does: tr},
	{names: "jq yq gojq", values: "-f --indent --from-file", does: jq},
	{names: "base64 base32 basenc xxd", values: "-w -c -l -s -o --wrap", does: encode},
	{names: "rev", does: reverse},
	{names: "diff comm sdiff colordiff", values: "-U -x -I --exclude", unless: "-q -s --brief --quiet --silent", does: diff},
	{names: "gzip gunzip bzip2 bunzip2 xz unxz zstd", does: compress},
	{names: "nl od hexdump hd fold fmt column paste pr expand unexpand iconv join envsubst zcat bzcat xzcat pv json.tool", does: showChanged},
	{names: "printenv", does: printenv},
	{names: "echo printf", rest: 1, does: builtin},
	{names: "which", does: which},
}

// inertPrograms change nothing and show no file's content.
var inertPrograms = []program{
	{names: "wc stat file du df tree whereis type whoami id hostname uname date uptime sleep seq yes expr bc ps pgrep kill " +
		"wait jobs lsof free nproc tty clear tput rmdir md5 md5sum sha1sum sha256sum sha512sum shasum cksum cmp shellcheck man " +
		"test [ true false pwd cd export hash shopt ulimit umask getopts let complete lsblk dig nslookup ping"},
	{names: "go", verb: "version|env|list|doc|vet"},
	{names: "gh", verb: "pr|issue|run|repo|release|workflow view|list|diff|checks|status"},
	{names: "docker podman", verb: "ps|logs|images|inspect"},
	{names: "kubectl", verb: "get|describe|logs"},
}

// garble is the filter of a program whose output is not worked out.
func garble(string) string { return shell.Hole }

// show outputs each file, or standard input if there is none.
func (u *use) show(files []shell.Word, e Effect) {
	if len(files) == 0 {
		files = []shell.Word{stdin}
	}
	e.Kind = Show
	for _, e.Path = range files {
		u.add(e)
	}
}

// showLines serves programs that pass on some lines: all of them, at worst.
func showLines(u *use) { u.show(u.operands, Effect{}) }

func showChanged(u *use) { u.show(u.operands, Effect{Filter: garble}) }

func sortLines(u *use) {
	u.show(u.operands, Effect{Flags: when(u.has("-o --output"), Buffered)}) // sort reads all before it writes
	u.outputTo("-o --output")
}

func uniq(u *use) {
	if u.show(u.operands[:min(len(u.operands), 1)], Effect{}); len(u.operands) > 1 {
		u.save(u.operands[1], 0)
	}
}

func diff(u *use) {
	u.show(u.operands, Effect{Flags: when(u.has("-r --recursive"), Recursive), Filter: garble, Select: u.excluding("-x --exclude")})
}

// builtin serves the programs that do as the shell's command of their name.
func builtin(u *use) {
	u.add(Effect{Kind: Print, Path: shell.Printed(Name(u.Args[0].Text), u.Args[1:])})
}

func which(u *use) { u.add(Effect{Kind: Print, Path: shell.Located(u.operand(0))}) }

func printenv(u *use) {
	if len(u.operands) == 0 {
		u.add(Effect{Kind: DumpEnv})
	}
	for _, name := range u.operands {
		w := u.Env.Get(name.Text)
		u.print(w, w.Text)
	}
}

// perLine makes a filter of a function that changes a line or drops it.
func perLine(change func(string) (string, bool)) func(string) string {
	return func(text string) string {
		var out strings.Builder
		for line := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == 0 }) {
			if changed, keep := change(line); strings.Contains(line, shell.Hole) && (!keep || changed != line) {
				out.WriteString(shell.Hole + "\n")
			} else if keep {
				out.WriteString(changed + "\n")
			}
		}
		return out.String()
	}
}

// Redacts reports whether a filter lets no value of NAME=value lines through.
// It tries common lines, and the names of the file if its text is at hand.
func Redacts(filter func(string) string, text string) bool {
	const value = "=q7Zx9kVw\n"
	var sample strings.Builder
	sample.WriteString("API_KEY" + value + "DATABASE_URL=\"pg://u:q7Zx9kVw@h/d\"\n")
	for line := range strings.Lines(cmp.Or(text, "export password =")) {
		if name, _, ok := strings.Cut(line, "="); ok {
			sample.WriteString(name + value)
		}
	}
	out := filter(sample.String())
	return out != "" && !strings.Contains(out, shell.Hole) && !strings.Contains(out, "9kV")
}

func cut(u *use) {
	separator, field := u.text("-d --delimiter"), u.text("-f --fields")
	filter := garble
	if len(separator) == 1 && len(field) == 1 && '1' <= field[0] && field[0] <= '9' && !u.has("--complement") {
		filter = perLine(func(line string) (string, bool) {
			fields := strings.Split(line, separator)
			return fields[min(int(field[0]-'1'), len(fields)-1)], true
		})
	}
	u.show(u.operands, Effect{Flags: MayRedact, Filter: filter})
}

func tr(u *use) {
	from, to := shell.Unescape(u.operand(0).Text), shell.Unescape(u.operand(1).Text)
	filter := garble
	if len(from) == 1 && len(to) <= 1 && !u.has("-c -C") {
		filter = func(text string) string { return strings.ReplaceAll(text, from, to) }
	}
	u.show(nil, Effect{Filter: filter})
}

func jq(u *use) {
	files := u.from(1)
	for _, o := range u.options {
		if o.name == "--arg" || o.name == "--argjson" { // each takes two words
			files = files[min(2, len(files)):]
		}
	}
	if Name(u.Args[0].Text) == "yq" && u.has("-i --inplace") {
		u.each(Edit, 0, files)
		return
	}
	query := strings.TrimSpace(u.operand(0).Text)
	names := strings.HasSuffix(query, "keys") || strings.HasSuffix(query, "keys[]") || strings.HasSuffix(query, "length") || query == "empty"
	u.show(files, Effect{Flags: when(names, Names), Filter: garble})
}

func encode(u *use) {
	e, files := Effect{Filter: garble}, u.operands
	if u.has("-d -D -r --decode") {
		decode := base64.StdEncoding.DecodeString
		if u.has("-r") {
			decode = hex.DecodeString
		}
		e.Flags, e.Filter = Decodes, func(text string) string {
			plain, err := decode(strings.Join(strings.Fields(text), ""))
			if err != nil {
				return shell.Hole
			}
			return string(plain)
		}
	}
	u.show(files, e)
}

func reverse(u *use) {
	u.show(u.operands, Effect{Flags: Decodes, Filter: perLine(func(line string) (string, bool) {
		runes := []rune(line)
		slices.Reverse(runes)
		return string(runes), true
	})})
}
