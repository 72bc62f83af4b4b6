package effect

import (
	"encoding/base64"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/shell"
	"github.com/snaphook/snaphook/internal/sys/plain"
)

// windowsPrograms are Windows' own, and the cmdlets that have no POSIX twin.
var windowsPrograms = []program{
	{names: "pwsh powershell", rest: 1, does: pwsh, example: "pwsh -Command ri a"},
	{names: "cmd", rest: 1, does: cmd, example: "cmd /c del a"},
	{
		names: "invoke-command", whole: true, values: "-ComputerName", does: invokeRemotely,
		example: "Invoke-Command -ComputerName host 'ri -r a'",
	},
	{names: "format", verb: `** ?:|?:/|?:\\`, does: formatDrive, example: "format D:"},
	{names: "diskpart", does: diskpart, example: "diskpart /s a.txt"},
	{
		names: "format-volume clear-disk remove-partition", whole: true, does: formatAnyDisk,
		example: "Clear-Disk -Number 1",
	},
	{names: "findstr", does: findstr, example: "findstr /i word a"},
	{names: "robocopy", does: robocopy, example: "robocopy a b /MIR"},
}

func pwsh(u *use) {
	e := Effect{Kind: Script, Lang: PowerShell}
	for args := u.Args[1:]; len(args) > 0; args = args[1:] {
		parameter := pwshParameter(args[0].Text)
		rest := args[1:]
		switch {
		case parameter == "file" && len(rest) > 0:
			e.Path = rest[0]
			e.Words = rest
		case parameter == "command" && len(rest) > 0 && rest[0].Text != Stdin:
			e.Code = shell.Concat(rest, " ")
		case parameter == "encodedcommand" && len(rest) > 0:
			e.Code = decodeUTF16(rest[0])
		case parameter == "help", parameter == "version" && len(rest) == 0:
			return
		case parameter == "workingdirectory" && len(rest) > 0:
			e.Dir = rest[0].Text
			args = rest
			continue
		case parameter != "" && len(rest) > 0:
			args = rest // its value
			continue
		case parameter != "" || strings.HasPrefix(args[0].Text, "-"):
			continue
		case strings.HasSuffix(strings.ToLower(args[0].Text), ".ps1") && !strings.Contains(args[0].Text, " "):
			e.Path = args[0]
			e.Words = args
		default: // Windows PowerShell takes what has no parameter for a command
			e.Code = shell.Concat(args, " ")
		}
		u.add(e)
		return
	}
	e.Path = stdin
	u.add(e)
}

// invokeRemotely reads Invoke-Command as package powershell passes it on, with the text of its block.
func invokeRemotely(u *use) {
	if u.has("-ComputerName") {
		u.exec(Effect{Flags: Remote, Dir: "~", Words: append(shell.Words("pwsh", "-Command"), u.Args[len(u.Args)-1])})
	}
}

// pwshParameters are those that end PowerShell's own arguments or take a value.
var pwshParameters = [...]struct{ name, shortest, aliases string }{
	{"help", "h", "-?"},
	{"version", "v", ""},
	{"command", "c", "-cwa -commandwithargs /c /command"},
	{"encodedcommand", "e", "-ec"},
	{"file", "f", ""},
	{"workingdirectory", "wo", "-wd"},
	{"executionpolicy", "ex", "-ep"},
	{"windowstyle", "w", ""},
	{"outputformat", "o", "-of"},
	{"inputformat", "inp", "-if"},
}

// pwshParameter returns the full name of a parameter, or "" for any other argument.
func pwshParameter(arg string) string {
	arg = strings.ToLower(arg)
	name := strings.TrimLeft(arg, "-")
	for _, p := range pwshParameters {
		shortened := name != arg && strings.HasPrefix(name, p.shortest) && strings.HasPrefix(p.name, name)
		if shortened || plain.Listed(p.aliases, arg) {
			return p.name
		}
	}
	return ""
}

func decodeUTF16(w shell.Word) shell.Word {
	w.Decoded = true
	raw, err := base64.StdEncoding.DecodeString(w.Text)
	if err != nil {
		return w.With(shell.Hole)
	}
	const littleEndianMark = "\xff\xfe"
	return w.With(string(plain.Decode(append([]byte(littleEndianMark), raw...))))
}

// isSlashed reports whether w is one of the names after a slash, which Git Bash doubles.
func isSlashed(names string) func(shell.Word) bool {
	return func(w shell.Word) bool {
		return strings.HasPrefix(w.Text, "/") && plain.Listed(names, strings.ToLower(strings.TrimLeft(w.Text, "/")))
	}
}

func cmd(u *use) {
	i := slices.IndexFunc(u.Args, isSlashed("c k r"))
	if i < 0 {
		u.add(Effect{Kind: Script, Lang: Cmd, Path: stdin})
		return
	}
	words := slices.Clone(u.Args[i+1:])
	for j, w := range words {
		if len(words) > 1 && strings.Contains(w.Text, " ") && !strings.Contains(w.Text, `"`) {
			words[j].Text = `"` + w.Text + `"`
		}
	}
	line := shell.Concat(words, " ")
	if last := strings.LastIndexByte(line.Text, '"'); last > 0 && line.Text[0] == '"' { // cmd drops these two quotes
		line.Text = line.Text[1:last] + line.Text[last+1:]
	}
	if line.Text != "" {
		u.add(Effect{Kind: Script, Lang: Cmd, Code: line})
	}
}

func formatDrive(u *use) {
	u.operands = u.verb
	formatAnyDisk(u)
}

// diskpart takes its commands from a script, or from the input.
func diskpart(u *use) {
	script := strings.ToLower(u.Stdin.Read(shell.Quick).Text)
	erases := func(word string) bool { return plain.Listed("clean format delete", word) }
	if slices.ContainsFunc(u.operands, isSlashed("s")) || slices.ContainsFunc(strings.Fields(script), erases) {
		u.operands = shell.Words("selected")
		formatAnyDisk(u)
	}
}

func robocopy(u *use) {
	has := func(names string) bool { return slices.ContainsFunc(u.operands, isSlashed(names)) }
	if len(u.operands) < 2 || has("l ?") {
		return
	}
	slashed := func(w shell.Word) shell.Word { return w.With(strings.ReplaceAll(w.Text, `\`, "/")) }
	from := slashed(u.operands[0])
	to := slashed(u.operands[1])
	from.Text += "/."
	if has("mir purge") {
		u.add(Effect{Kind: Mirror, Path: from, To: to})
	}
	u.add(Effect{Kind: Copy, Flags: Recursive, Path: from, To: to})
}

// findstr is grep with slashes before its options, and spaces between its patterns.
func findstr(u *use) {
	args := shell.Words("grep", "-E")
	literal := false
	var operands []shell.Word
	for _, w := range u.operands {
		switch option := strings.ToLower(w.Text); {
		case strings.HasPrefix(option, "/c:"):
			args = append(args, shell.Word{Text: "-e"}, w.With(w.Text[len("/c:"):]))
			literal = true
		case plain.Listed("/i /v /s /m", option):
			args = append(args, shell.Word{Text: strings.NewReplacer("/s", "-r", "/m", "-l", "/", "-").Replace(option)})
		case len(option) != 2 || option[0] != '/':
			operands = append(operands, w)
		}
	}
	if !literal && len(operands) > 0 {
		operands[0].Text = strings.ReplaceAll(operands[0].Text, " ", "|")
	}
	u.exec(Effect{Words: append(args, operands...)})
}

// getCmdlet reads one of PowerShell's that only looks. Most hand over a
// credential as an object that does not print, unless they are told otherwise.
func getCmdlet(u *use) {
	l := u.line()
	accessKey := l.title.Credential() && !plain.Listed("secret credential token", l.title.Last())
	if (accessKey || l.has("asplaintext")) && !l.helps() {
		u.reveal("a stored credential")
	}
}
