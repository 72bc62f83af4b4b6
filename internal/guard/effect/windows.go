package effect

import (
	"encoding/base64"
	"encoding/binary"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/snaphook/snaphook/internal/guard/shell"
	"github.com/snaphook/snaphook/internal/sys/plain"
)

// windowsPrograms are Windows' own, and the cmdlets that have no POSIX twin.
var windowsPrograms = []program{
	{names: "pwsh powershell", rest: 1, does: pwsh, example: "pwsh -Command ri a"},
	{names: "cmd", rest: 1, does: cmd, example: "cmd /c del a"},
	{names: "format", verb: `** ?:|?:/|?:\\`, does: formatDrive, example: "format D:"},
	{names: "diskpart", does: diskpart, example: "diskpart /s a.txt"},
	{
		names: "format-volume clear-disk remove-partition", whole: true, does: formatAnyDisk,
		example: "Clear-Disk -Number 1",
	},
	{names: "robocopy", does: robocopy, example: "robocopy a b /MIR"},
	{
		names: "vssadmin wbadmin", verb: "delete", is: DropVolume, what: "the machine's restore points",
		example: "vssadmin delete shadows",
	},
	{
		names: "invoke-sqlcmd", whole: true, values: "-Query -query -InputFile -inputfile", does: invokeSQL,
		example: "Invoke-Sqlcmd -Query 'DROP TABLE t'",
	},
}

func pwsh(u *use) {
	e := Effect{Kind: Script, Lang: PowerShell, Path: stdin}
	for args := u.Args[1:]; len(args) > 0; args = args[1:] {
		name := strings.ToLower(strings.TrimLeft(args[0].Text, "-"))
		is := func(full string, least int) bool { return len(name) >= least && strings.HasPrefix(full, name) }
		rest := args[1:]
		switch {
		case name == args[0].Text || !strings.HasPrefix(args[0].Text, "-"): // a file, or for Windows PowerShell a command
			if rest = args; strings.HasSuffix(name, ".ps1") && !strings.Contains(name, " ") {
				e.Path, e.Words = rest[0], rest
			} else if name != "/c" && name != "/command" {
				e.Path, e.Code = shell.Word{}, shell.Concat(rest, " ")
			} else {
				continue
			}
		case is("help", 1) || is("version", 1) && len(rest) == 0 || name == "?":
			return
		case len(rest) == 0 || rest[0].Text == Stdin:
		case is("command", 1) || name == "cwa" || name == "commandwithargs":
			e.Path, e.Code = shell.Word{}, shell.Concat(rest, " ")
		case is("encodedcommand", 1) || name == "ec":
			e.Path, e.Code = shell.Word{}, decodeUTF16(rest[0])
		case is("file", 1):
			e.Path, e.Words = rest[0], rest
		case is("workingdirectory", 2) || name == "wd":
			e.Dir, args = rest[0].Text, rest
			continue
		case is("executionpolicy", 2) || is("windowstyle", 1) || is("outputformat", 1) || is("inputformat", 3) || is("version", 1) || plain.Listed("ep of if", name):
			args = rest
			continue
		default:
			continue
		}
		break
	}
	u.add(e)
}

func decodeUTF16(w shell.Word) shell.Word {
	w.Decoded = true
	raw, err := base64.StdEncoding.DecodeString(w.Text)
	if err != nil {
		return w.With(shell.Hole)
	}
	units := make([]uint16, len(raw)/2)
	for i := range units {
		units[i] = binary.LittleEndian.Uint16(raw[2*i:])
	}
	return w.With(string(utf16.Decode(units)))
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
	from, to := slashed(u.operands[0]), slashed(u.operands[1])
	if from.Text += "/."; has("mir purge") {
		u.add(Effect{Kind: Mirror, Path: from, To: to})
	}
	u.add(Effect{Kind: Copy, Flags: Recursive, Path: from, To: to})
}

func invokeSQL(u *use) {
	u.query(Effect{Lang: Postgres}, append(u.all("-Query -query"), u.operands...), u.all("-InputFile -inputfile"))
}
