package secret

import (
	"cmp"
	"slices"
	"strings"
)

// Value is a credential, and the name under which it is kept.
type Value struct {
	Name string // "DB_PASSWORD": letters, digits, _ and -
	Text string

	// Weak marks a value that ordinary text may hold by chance. It is masked
	// only beside its name.
	Weak bool
}

// Setting is a name and its value in a file of settings.
type Setting struct {
	Name       string // empty for a value that stands alone
	Text       string // without its quotes
	Start, End int    // of Text in the file
	Disabled   bool   // it is in a comment
}

// Settings reads a file that gives a value on each line, as .env, INI, YAML,
// TOML, properties and indented JSON files do. Each word of any other line
// counts as a value too, named by the word before it, as in .netrc.
func Settings(text string) []Setting {
	var settings []Setting
	public := false // within a certificate
	for at := 0; at < len(text); {
		end := until(text, at, "\r\n")
		line := strings.TrimSpace(text[at:end])
		if s, ok := settingAt(text, at, end); ok && !public {
			settings = append(settings, s)
			end = until(text, s.End, "\r\n")
			settings = appendWords(settings, text[:end], min(end, s.End+1), true)
		} else if strings.HasPrefix(line, "-----") {
			public = strings.HasPrefix(line, "-----BEGIN") && !strings.Contains(line, keyLabel)
		} else if !public {
			settings = appendWords(settings, text[:end], at, strings.HasPrefix(line, "#"))
		}
		at = end + 1
	}
	return settings
}

// settingAt reads the line text[at:lineEnd]. A quoted value may go on beyond it.
func settingAt(text string, at, lineEnd int) (s Setting, ok bool) {
	line := text[:lineEnd]
	at = skip(line, at, " \t")
	s.Disabled = among(byteAt(line, at), "#;")
	at = skip(line, at, "#; \t")
	for _, keyword := range [...]string{"export", "declare -x", "set", "-"} {
		if strings.HasPrefix(line[at:], keyword) && among(byteAt(line, at+len(keyword)), " \t") {
			at = skip(line, at+len(keyword), " \t")
		}
	}
	start := skip(line, at, `"'`)
	end := until(line, start, "= \t\"'")
	name, yaml := strings.CutSuffix(line[start:end], ":")
	if !yaml {
		end = skip(line, end, "\"' \t")
		if !among(byteAt(line, end), "=:") {
			return s, false
		}
		end++
	}
	// A line of base64 may end in a sign, and an address may hold one.
	s.Name = name[word.start(name, len(name)):]
	if s.Name == "" || len(s.Name) > longestName || generated(name, 24) && skip(line, end, "=") == lineEnd {
		return s, false
	}
	s.Start, s.End = settingValue(text, skip(line, end, " \t"), lineEnd, s.Disabled)
	s.Text = text[s.Start:s.End]
	return s, !strings.Contains(name, "://")
}

// settingValue returns the bounds of the value at start, without its quotes or a comment.
func settingValue(text string, start, lineEnd int, oneLine bool) (from, to int) {
	if quote := byteAt(text, start); among(quote, "\"'`") {
		reach := text[:min(len(text), start+longestValue)]
		if oneLine {
			reach = text[:lineEnd]
		}
		from, to = quotedAt(reach, start)
		// An open quote must not swallow the settings up to the next one.
		after := byteAt(text, skip(text, to+1, " \t"))
		if to < len(reach) && among(after, "\r\n#,;}") {
			return from, to
		}
	}
	value, _, _ := strings.Cut(text[start:lineEnd], " #")
	value, _, _ = strings.Cut(value, "\t#")
	if strings.HasPrefix(value, "#") && among(byteAt(text, start-1), " \t") {
		value = ""
	}
	return start, start + len(strings.TrimRight(value, " \t"))
}

// appendWords adds the words of text from at on.
func appendWords(settings []Setting, text string, at int, disabled bool) []Setting {
	const blanks = " \t\"',"
	name := ""
	for at = skip(text, at, blanks); at < len(text); at = skip(text, at, blanks) {
		start := at
		at = until(text, at, blanks)
		if fields := strings.SplitN(text[start:at], ":", 5); len(fields) == 5 && !disabled { // a line of .pgpass
			name = password
			start = at - len(fields[4])
		}
		settings = append(settings, Setting{name, text[start:at], start, at, disabled})
		name = ""
		if !disabled && text[start:at] == password {
			name = password
		}
	}
	return settings
}

// Judge tells the credentials among a project's settings from its plain configuration.
type Judge struct {
	// Words are the project's own, such as its name. A password that is made of
	// them is a development default.
	Words []string

	// Published holds values that are no secret, since a template gives them.
	Published []string
}

// formOnly knows no values.
var formOnly *Redactor

// Secret is a credential, and where a file has it.
type Secret struct {
	Value
	Start, End int
}

// Secrets returns the credentials in a file that is meant to hold some, in order.
func (j Judge) Secrets(text string) []Secret {
	settings := Settings(text)
	hints := make([]hint, len(settings))
	own := j.Words
	for i, s := range settings {
		hints[i] = hintOf(s.Name)
		if hints[i] <= harmlessName && s.Name != "" && ownWord(s.Text) {
			own = append(slices.Clip(own), s.Text) // DB_USER=shop makes DB_PASSWORD=shop a default
		}
	}
	ownWords := strings.ToLower(strings.Join(own, " "))
	ownWords += " " + strings.NewReplacer("-", " ", "_", " ").Replace(ownWords)

	var secrets []Secret
	for i, s := range settings {
		if !j.published(s.Text) {
			secrets = appendSecrets(secrets, s, hints[i], ownWords)
		}
	}
	return secrets
}

func ownWord(value string) bool { return len(value) < 32 && word.holds(value) && !random(value) }

// published reports whether a template gives the value as a default. A random
// one is there by mistake, as after `cp .env .env.example`.
func (j Judge) published(value string) bool {
	return slices.Contains(j.Published, value) && !random(value) && len(formOnly.Find(value)) == 0
}

// appendSecrets adds a setting's value if it is a credential, or else the credentials within it.
func appendSecrets(secrets []Secret, s Setting, h hint, ownWords string) []Secret {
	if s.Text == "" {
		return secrets
	}
	if !compound(s.Text) && whole(s, h, ownWords) {
		// Words are as likely to be the name of a secret that is kept elsewhere.
		wordy := !digits.occursIn(s.Text) && !random(s.Text)
		sure := h == passwordName || h == tokenName && shouting(s.Name)
		weak := plainWord(s.Text) || wordy && !sure
		return append(secrets, Secret{Value{cmp.Or(s.Name, token), s.Text, weak}, s.Start, s.End})
	}
	for _, m := range inside(s.Text) {
		text := s.Text[m.Start:m.End]
		named := m.Kind == urlPassword || m.Kind == password || m.Kind == token
		if !named || !standIn(text, ownWords) {
			secrets = append(secrets, Secret{Value{cmp.Or(s.Name, m.Kind), text, plainWord(text)}, s.Start + m.Start, s.Start + m.End})
		}
	}
	return secrets
}

// inside finds the credentials within a value, such as a URL's password.
func inside(value string) []Match {
	if len(value) < shortestToken && !compound(value) {
		return nil
	}
	return formOnly.find(value, strict)
}

// compound reports whether a value has parts, of which only some are secret: an
// address, a connection string, an armoured key or a JSON object.
func compound(value string) bool {
	pairs := strings.Count(value, "=") > 1 && strings.Contains(value, ";") && !random(value[:until(value, 0, "=")])
	return pairs || strings.Contains(value, "://") || strings.Contains(value, "-----BEGIN") || strings.HasPrefix(value, `{"`)
}

// whole reports whether all of a setting's value is a credential.
func whole(s Setting, h hint, ownWords string) bool {
	var likely bool
	switch {
	case h == harmlessName:
		return false
	case h == noHint:
		likely = len(s.Text) >= 20 && padded.holds(s.Text) && random(s.Text)
	case s.Disabled && strings.Contains(s.Text, " "):
		return false // a remark that looks like a setting: "# Token: ask the team"
	case h == keyName:
		likely = random(s.Text) || strings.HasSuffix(strings.ToLower(s.Name), "key") && len(s.Text) >= 8
	default:
		likely = len(s.Text) >= 4 && (h == passwordName || !quantity(s.Text))
	}
	return likely && !location(s.Text) && !standIn(s.Text, ownWords)
}

// quantity reports whether a value is a small number, perhaps with a unit: 3600, 15m.
func quantity(value string) bool {
	end := digits.end(value, 0)
	return end > 0 && end < 8 && len(value)-end <= 2
}

// plainWord reports whether a value is so short a word or number that any text may hold it.
func plainWord(value string) bool {
	return len(value) < 8 && (digits.holds(value) || letters.holds(value) && !random(value))
}

// Variable returns the credentials in an environment variable: its value if
// its name says so, or the password of the address that it holds.
func (j Judge) Variable(name, value string) []Secret {
	s := Setting{Name: name, Text: value, End: len(value)}
	switch {
	case !word.holds(name) || j.published(value):
		return nil
	case Named(name):
		return appendSecrets(nil, s, hintOf(name), strings.ToLower(strings.Join(j.Words, " ")))
	case strings.Contains(value, "://"):
		return appendSecrets(nil, s, harmlessName, strings.ToLower(strings.Join(j.Words, " ")))
	}
	return nil
}
