package effect

import (
	"strings"

	"github.com/snaphook/snaphook/internal/guard/shell"
)

// macPrograms are those of macOS whose words do not say what they do.
var macPrograms = []program{
	{
		names: "osascript", rest: 1, values: "-e -l -s", does: osascript,
		example: `osascript -e 'do shell script "rm -r src"'`,
	},
	{names: "ditto", values: "--arch --bom", does: ditto, example: "ditto src backup"},
	{names: "arch", rest: 1, whole: true, values: "-arch -d -e", does: wrap, example: "arch -arch arm64 rm a"},
	{names: "caffeinate", rest: 1, values: "-t -w", does: wrap, example: "caffeinate -i -t 60 rm a"},
}

// osascript finds the shell commands in AppleScript.
func osascript(u *use) {
	u.interpret(Foreign, "-e")
	code := shell.Concat(u.all("-e"), "\n")
	if len(u.all("-e")) == 0 && len(u.operands) == 0 {
		code = u.Stdin.Read(shell.Quick)
	}
	text := strings.ToLower(code.Text)
	if strings.Contains(text, "empty trash") || strings.Contains(text, "empty the trash") {
		u.add(Effect{Kind: DropCloud, What: "what is in the trash"})
	}
	unescape := strings.NewReplacer(`\\`, `\`, `\"`, `"`)
	for _, opener := range [...]string{`do shell script "`, `do script "`, `doShellScript("`} {
		for _, rest := range strings.Split(code.Text, opener)[1:] {
			line, after, _ := delimited(rest, '"')
			if strings.HasPrefix(strings.TrimSpace(after), "&") { // more is joined to it
				line += shell.Hole
			}
			u.script(code.With(unescape.Replace(line)))
		}
	}
}

// ditto copies a file onto a file, and what a folder or an archive holds into a folder.
func ditto(u *use) {
	switch {
	case u.has("-c"):
		u.add(Effect{Kind: Opaque})
	case u.has("-x"):
		u.add(Effect{Kind: Unpack, Path: u.operand(0), To: u.operand(1)})
	default:
		u.transfer(Copy, Recursive|Onto)
	}
}
