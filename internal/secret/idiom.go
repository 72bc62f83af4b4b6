package secret

import (
	"regexp"
	"strings"
)

// pipedPassword matches the commands that read a password from a pipe.
const pipedPassword = "password-stdin|sudo -S|--with-token|chpasswd|secret set|secret put|secret create"

// idiomTable lists the ways, other than an option, in which programs take a password
// without naming it. Each pattern ends where the password starts, unless it has a group that
// does. It is compiled only for a text that holds one of its clues.
var idiomTable = [...]struct{ clues, pattern string }{
	{" AUTH ", `-cli (?:[^|;&\n]*? )?AUTH +`},
	{"Bearer ", `\bBearer +()[\w.~+/-]{16}`},
	{" pass:", `-pass(?:in|out) pass:`},
	{"PASSWORD '|password '|identified ", `(?i)\b(?:password|identified (?:with \w+ )?by) +()['"]`},
	{pipedPassword, `\b(?:echo|printf)(?: -n| ['"]?%s(?:\\n)?['"]?)? +()[^|\n]*\|[^|\n]*(?:` + pipedPassword + `)`},
	{"<<<", `(?:` + pipedPassword + `)[^|;&\n]*<<< *`},
	{"htpasswd -", `\bhtpasswd -\w*b\w* (?:-\w+ )*[^\s|;&]+ [^\s|;&]+ +`},
	{"vault login ", `\bvault login +()[^-]`},
	{"secret set", `\bsecret set [^|;&\n]*?(?:-b|--body|--value)[ =]`},
	{"config set|configure set|setx ", `(?i)\b(?:config(?:ure)? set|setx) +\S*(?:password|token|secret|key) +`},
	{"ConvertTo-SecureString", `ConvertTo-SecureString +(?:-String +)?`},
}

// idioms finds the passwords in [idiomTable].
func idioms(text string) []Match {
	var found []Match
	for _, idiom := range idiomTable {
		for clue := range strings.SplitSeq(idiom.clues, "|") {
			if !strings.Contains(text, clue) {
				continue
			}
			for _, at := range regexp.MustCompile(idiom.pattern).FindAllStringSubmatchIndex(text, -1) {
				if from, to := wordAt(text, at[len(at)-1]); from < to && !reference(text[from:to]) {
					found = append(found, Match{password, from, to})
				}
			}
			break
		}
	}
	return found
}
