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
	{names: "cat bat batcat less more strings", values: "-l --language", does: showLines, example: "cat a"},
	{names: "head tail", values: "-n -c -s --lines --bytes", does: headOrTail, example: "head -n 5 a"},
	{names: "sort tac", values: "-k -t -o -S -T --key --output", does: sortLines, example: "sort -o b a"},
	{names: "shuf", values: "-n -i -o --output", does: sortLines, example: "shuf a"},
	{names: "uniq", values: "-f -s -w", does: uniq, example: "uniq a b"},
	{names: "cmp", needs: "-l -b --verbose --print-bytes", does: showChanged, example: "cmp -l a b"},
	{names: "grep egrep fgrep zgrep", values: grepValues, does: grep, example: "grep -r word a"},
	{names: "rg ag ack", values: rgValues, does: ripgrep, example: "rg word"},
	{names: "sed", values: "-e -f -l --expression --file", does: sed, example: "sed -i s/x/y/ a"},
	{
		names: "awk gawk mawk nawk", values: "-F -v -f -i --field-separator --file", does: awk,
		example: "awk '{print $1}' a",
	},
	{names: "cut", values: "-d -f -c -b --delimiter --fields --characters", does: cut, example: "cut -d= -f1 a"},
	{names: "tr", does: tr, example: "tr x y"},
	{
		names: "yq", verb: "e|eval|ea|eval-all", values: "-p -o -I --input-format --output-format", does: jq,
		example: "yq e .key a",
	},
	{names: "yq", values: "-p -o -I --input-format --output-format", does: jq, example: "yq -i .key=1 a"},
	{names: "jq gojq jaq jp fx", values: "-f --indent --from-file", does: jq, example: "jq .name a"},
	{names: "base64 base32 basenc xxd", values: "-w -c -l -s -o --wrap", does: encode, example: "base64 -d a"},
	{names: "rev", does: reverse, example: "rev a"},
	{
		names: "diff comm sdiff colordiff", values: "-U -x -I --exclude", unless: "-q -s --brief --quiet --silent",
		does: diff, example: "diff a b",
	},
	{names: "gzip gunzip bzip2 bunzip2 xz unxz zstd pigz", does: compress, example: "gzip a"},
	{
		names: "nl od hexdump hd fold fmt column paste pr expand unexpand iconv join envsubst zcat bzcat xzcat " +
			"pv json.tool gron jless",
		does: showChanged, example: "od a",
	},
	{names: "printenv", does: printenv, example: "printenv API_TOKEN"},
	{names: "echo printf", rest: 1, does: builtin, example: "printf %s word"},
	{names: "which", does: which, example: "which node"},
}

// unknownText is the filter of a program whose output is not worked out.
func unknownText(string) string { return shell.Hole }

// show outputs each file, or standard input if there is none.
func (u *use) show(files []shell.Word, e Effect) {
	e.Kind = Show
	for _, e.Path = range orStdin(files) {
		u.add(e)
	}
}

func orStdin(files []shell.Word) []shell.Word {
	if len(files) == 0 {
		return []shell.Word{stdin}
	}
	return files
}

func showLines(u *use) { u.show(u.operands, Effect{}) }

// showChanged serves filters whose options are not listed, so that what looks like a file may be a value.
func showChanged(u *use) {
	files := u.operands
	if u.Stdin.Secret && len(u.line().operands(0)) == 0 {
		files = append(files, stdin)
	}
	u.show(files, Effect{Filter: unknownText})
}

func sortLines(u *use) {
	flags := when(u.has("-o --output"), Buffered) // sort reads all before it writes
	u.show(u.operands, Effect{Flags: flags, Picks: unknownText})
	u.outputTo("-o --output")
}

func uniq(u *use) {
	u.show(u.operands[:min(len(u.operands), 1)], Effect{})
	if len(u.operands) > 1 {
		u.save(u.operands[1], 0)
	}
}

func diff(u *use) {
	flags := when(u.has("-r --recursive"), Recursive)
	u.show(u.operands, Effect{Flags: flags, Filter: unknownText, Select: u.excluding("-x --exclude")})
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
		if !w.Known() && !w.Secret && credentialVariable(name.Text) {
			u.add(Effect{Kind: Reveal, What: "the variable " + name.Text})
		}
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
	separator := u.text("-d --delimiter")
	field := u.text("-f --fields")
	filter := unknownText
	if len(separator) == 1 && len(field) == 1 && '1' <= field[0] && field[0] <= '9' && !u.has("--complement") {
		filter = perLine(func(line string) (string, bool) {
			fields := strings.Split(line, separator)
			return fields[min(int(field[0]-'1'), len(fields)-1)], true
		})
	}
	u.show(u.operands, Effect{Flags: MayRedact, Filter: filter})
}

func tr(u *use) {
	from := shell.Unescape(u.operand(0).Text)
	to := shell.Unescape(u.operand(1).Text)
	filter := unknownText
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
	if len(files) == 0 && u.Stdin.From.Kind == shell.FromService && selectsCredential(u.operand(0).Text) {
		u.add(Effect{Kind: Reveal, What: "a credential of " + u.Stdin.From.Name})
	}
	for _, w := range u.operands { // of a request that it builds, this is what counts
		if at := strings.Index(w.Text, "mutation"); at >= 0 && u.has("-n --null-input") {
			u.print(w, w.Text[at:]+shell.Hole)
		}
	}
	dropped, drops := strings.CutPrefix(u.operand(0).Text, "del(")
	drops = drops && u.Stdin.From.Kind == shell.FromVault && selectsCredential(dropped)
	u.show(files, Effect{Flags: when(drops || selectsPublic(u.operand(0).Text), Names), Filter: unknownText})
}

func encode(u *use) {
	e := Effect{Filter: unknownText}
	files := u.operands
	if u.has("-d -D -r --decode") {
		decode := base64.StdEncoding.DecodeString
		if u.has("-r") {
			decode = hex.DecodeString
		}
		e.Flags = Decodes
		e.Filter = func(text string) string {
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
