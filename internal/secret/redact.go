package secret

import (
	"regexp"
	"slices"
	"strings"
)

// Redact is like [Mask], but also hides whatever an option, header or
// assignment names as a password or token. Use it for all that snaphook stores
// or says: log lines, labels and messages.
func Redact(text string) string {
	never := func(_, _ string) bool { return false }
	return Replace(text, tidy(slices.Concat(Find(text), urlPasswords(text, never), named(text), idioms(text))))
}

// Excerpt returns the start of text, redacted, in about limit bytes. It never
// shows part of a credential, as redacting a clipped text would.
func Excerpt(text string, limit int) string {
	cut := len(text) > 2*limit
	if cut {
		text = text[:strings.LastIndexAny(text[:2*limit], " \t\n,;")+1]
	}
	if text = Redact(text); len(text) > limit {
		text, cut = strings.ToValidUTF8(text[:limit], ""), true
	}
	if cut {
		text += "…"
	}
	return text
}

// named finds the value in NAME=value, --name value, "name": value and a
// header's Name: value, wherever the name is that of a credential.
func named(text string) []Match {
	var found []Match
	done := 0
	for start, end := range word.runs(text, len("key")) {
		if start < done || !sensitive(text[start:end], text[:start]) {
			continue
		}
		if from, to := valueAfter(text, start, end); from < to {
			value := text[from:to]
			if !reference(value) && value != "true" && value != "false" {
				found, done = append(found, Match{password, from, to}), to
			}
		}
	}
	return found
}

// sensitive reports whether a name, which follows before, is a credential's.
// Only its end counts, so that PASSWORD_FILE and max_tokens are not.
func sensitive(name, before string) bool {
	if i := strings.LastIndexByte(name, '_'); i > 0 && variant(name[i+1:]) {
		name = name[:i]
	}
	// Most words can be passed over for their last letter.
	if strings.IndexByte("dDeEhHlLnNsStTwWyY", name[len(name)-1]) < 0 || name == "PWD" || name == "OLDPWD" {
		return false
	}
	if name == "key" && (strings.HasSuffix(before, "?") || strings.HasSuffix(before, "&")) || strings.HasSuffix(name, "_KEY") {
		return true
	}
	name = strings.ReplaceAll(strings.ToLower(name), "-", "_")
	return !strings.HasPrefix(name, "__no_") && (name == "pass" || oneOf(strings.HasSuffix, name,
		"password passwd passphrase pwd _pass sshpass _pw _pat secret token credential credentials authorization _auth cookie "+
			"apikey api_key access_key accesskey secret_key secretkey private_key privatekey license_key key_base"))
}

// variant reports whether the end of a variable's name only says which of several it is.
func variant(end string) bool {
	switch end {
	case "PROD", "PRODUCTION", "LIVE", "STAGING", "DEV", "TEST", "LOCAL", "OLD", "NEW", "VALUE", "B64", "BASE64":
		return true
	}
	return digits.holds(end)
}

// valueAfter returns the bounds of the value given to the name at text[start:end].
func valueAfter(text string, start, end int) (from, to int) {
	lead := strings.TrimRight(text[:start], " \t")
	opensLine := lead == "" || strings.HasSuffix(lead, "\n")
	quoted := start > 0 && (text[start-1] == '"' || text[start-1] == '\'')
	sign := skip(text, skip(text, end, `\"']`), " \t")
	if sign == len(text) {
		return 0, 0
	}
	from = skip(text, sign+1, " \t")
	spaced := from > sign+1
	switch rest := text[from:]; {
	case text[sign] == '=' && !strings.HasPrefix(rest, "=") && (!spaced || opensLine && sign > end || isQuote(rest)):
	case text[sign] == ':' && text[start:end] == "PASS": // a test's result
		return 0, 0
	case text[sign] == ':' && quoted && sign == end: // a header, which ends with its quote
		to = until(text, from, text[start-1:start]+"\n")
		if scheme, _, ok := strings.Cut(text[from:to], " "); ok && letters.holds(scheme) {
			from += len(scheme) + 1
		}
		return from, to
	case text[sign] == ':' && (opensLine && lead != "" || quoted || isQuote(rest)):
	case text[start] == '-' && text[end] == ' ' && strings.IndexByte("-<>|&;", text[sign]) < 0:
		from = sign
	default:
		return 0, 0
	}
	return wordAt(text, from)
}

func isQuote(text string) bool { return oneOf(strings.HasPrefix, text, `" ' \"`) }

// wordAt returns the bounds of the word at start, without its quotes.
func wordAt(text string, start int) (from, to int) {
	if !isQuote(text[start:]) {
		to = until(text, start, " \t\r\n;&|\"'")
		for to < len(text) && to > start && text[to-1] == '\\' {
			to = until(text, to+1, " \t\r\n;&|\"'")
		}
		return start, to
	}
	from = skip(text, start, `\`) + 1
	quote := text[start:from]
	for at := range occurrences(text[from:], quote) {
		if quote != `"` || text[from+at-1] != '\\' {
			return from, from + at
		}
	}
	return from, len(text)
}

// idiomTable lists the ways in which programs take a password without naming
// it. Each pattern ends where the password starts, unless it has a group that
// does. It is compiled only for a text that holds one of its clues.
var idiomTable = [...]struct{ clues, pattern string }{
	{"mysql|mariadb", `\b(?:mysql|mariadb)[\w-]* (?:[^|;&\n]* )?-p`},
	{"sshpass|login |mongo", `\b(?:sshpass|(?:docker|podman|az|oc|cf|registry) login(?: [^|;&\n]*?)?|mongo\w*(?: [^|;&\n]*?)?) -p *`},
	{"sqlcmd|mosquitto_|zip -P", `\b(?:sqlcmd|mosquitto_\w+|unzip|zip)(?: [^|;&\n]*?)? -P *`}, //nolint:misspell // the MQTT client
	{"redis-cli|valkey-cli", `-cli (?:[^|;&\n]*? )?(?:-a|AUTH) +`},
	{" -u|-user", `\b(?:curl|wget)(?: [^|;&\n]*?)? (?:-u *|--user[ =]|--proxy-user[ =])["']?[^\s:"']*:`},
	{"Bearer ", `\bBearer +()[\w.~+/-]{16}`},
	{" pass:", `-pass(?:in|out) pass:`},
	{"PASSWORD '|password '|IDENTIFIED|identified", `(?i)\b(?:password|identified (?:with \w+ )?by) +()['"]`},
	{"-stdin|sudo -S|--with-token|chpasswd|secret set|secret put|secret create", `\b(?:echo|printf)(?: -n| ['"]?%s(?:\\n)?['"]?)? +()[^|\n]*\|[^|\n]*(?:password-stdin|sudo -S|--with-token|chpasswd|secret (?:set|put|create))`},
	{"htpasswd -", `\bhtpasswd -\w*b\w* (?:-\w+ )*[^\s|;&]+ [^\s|;&]+ +`},
	{"vault login ", `\bvault login +()[^-]`},
	{"secret set", `\bsecret set [^|;&\n]*?(?:-b|--body|--value)[ =]`},
	{"config set|configure set|setx ", `(?i)\b(?:config(?:ure)? set|setx) +\S*(?:password|token|secret|key) +`},
	{"ConvertTo-SecureString", `ConvertTo-SecureString +(?:-String +)?`},
}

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
