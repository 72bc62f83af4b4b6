package secret

import (
	"strings"
	"unicode"
)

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
	settings := make([]Setting, 0, strings.Count(text, "\n")+1)
	armour := "" // the header of the key or certificate that is being read
	opener := "" // the name of the last setting, if its value is on the lines below
	for at := 0; at < len(text); {
		end := lineEnd(text, at)
		line := strings.TrimSpace(text[at:end])
		s, isSetting := settingAt(text, at, end)
		value := ""
		if opener != "" {
			value = item(line)
		}
		switch {
		case strings.HasPrefix(line, "-----BEGIN"):
			armour = line
		case strings.HasPrefix(line, "-----END"):
			armour = ""
		case armour == "" && isSetting:
			opener = ""
			if skip(s.Text, 0, `|>-+\`) == len(s.Text) && !s.Disabled {
				opener = s.Name
			}
			end = lineEnd(text, s.End)
			settings = appendWords(append(settings, s), text[:end], min(end, s.End+1), true)
		case armour == "" && value != "":
			start := at + strings.Index(text[at:end], value)
			settings = append(settings, Setting{opener, value, start, start + len(value), false})
		case armour == "" || strings.Contains(armour, keyLabel):
			settings = appendWords(settings, text[:end], at, strings.HasPrefix(line, "#"))
		}
		at = end + 1
	}
	return settings
}

// item returns the one word that a line holds, perhaps as an item of a list, or "".
func item(line string) string {
	line = strings.Trim(strings.TrimPrefix(line, "- "), `"',`)
	if !visible.holds(line) || among(byteAt(line, 0), "#;[") {
		return ""
	}
	return line
}

// settingAt reads the line text[at:eol]. A quoted value may go on beyond it.
func settingAt(text string, at, eol int) (s Setting, ok bool) {
	line := text[:eol]
	at = skip(line, at, " \t")
	s.Disabled = among(byteAt(line, at), "#;")
	at = skip(line, at, "#; \t")
	for _, keyword := range [...]string{"export", "declare -x", "set", "-"} {
		if strings.HasPrefix(line[at:], keyword) && among(byteAt(line, at+len(keyword)), " \t") {
			at = skip(line, at+len(keyword), " \t")
		}
	}
	start := skip(line, at, `"'`)
	end := (^(equalSign | blanks | quotes)).end(line, start)
	name, yaml := strings.CutSuffix(line[start:end], ":")
	if !yaml {
		end = skip(line, end, "\"' \t")
		if !among(byteAt(line, end), "=:") {
			return s, false
		}
		end++
	}
	// A line of base64 may end in a sign, and an address may hold one.
	name = strings.TrimSuffix(name, "\u00a0")
	s.Name = name[word.start(name, len(name)):]
	if s.Name == "" || len(s.Name) > longestName || skip(line, end, "=") == eol && generated(name, 24) {
		return s, false
	}
	s.Start, s.End = settingValue(text, skip(line, end, " \t"), eol, s.Disabled)
	s.Text = text[s.Start:s.End]
	return s, !strings.Contains(name, "://")
}

// settingValue returns the bounds of the value at start, without its quotes or a comment.
func settingValue(text string, start, eol int, oneLine bool) (from, to int) {
	if quote := byteAt(text, start); among(quote, "\"'`") {
		reach := text[:min(len(text), start+longestValue)]
		if oneLine {
			reach = text[:eol]
		}
		from, to = quotedAt(reach, start)
		// An open quote must not swallow the settings up to the next one.
		after := byteAt(text, skip(text, to+1, " \t"))
		if to < len(reach) && among(after, "\r\n#,;}") {
			return from, to
		}
	}
	value, _, _ := strings.Cut(text[start:eol], " #")
	value, _, _ = strings.Cut(value, "\t#")
	if strings.HasPrefix(value, "#") && among(byteAt(text, start-1), " \t") {
		value = ""
	}
	trimmed := strings.TrimLeftFunc(value, pasted)
	start += len(value) - len(trimmed)
	return start, start + len(strings.TrimRightFunc(trimmed, pasted))
}

// pasted reports whether a character around a value is a blank, or a quote from a word processor.
func pasted(r rune) bool {
	return unicode.IsSpace(r) || r >= '‘' && r <= '„' || r == '\u200b'
}

// appendWords adds the words of text from at on.
func appendWords(settings []Setting, text string, at int, disabled bool) []Setting {
	const gaps = " \t\"',"
	name := ""
	for at = skip(text, at, gaps); at < len(text); at = skip(text, at, gaps) {
		start := at
		at = until(text, at, gaps)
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
