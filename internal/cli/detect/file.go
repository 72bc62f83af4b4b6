package detect

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// File returns the plan as a configuration file. What is in doubt or failed its trial is in comments.
func (plan *Plan) File() string {
	var formats, gates, rules []string
	for _, part := range plan.Parts {
		for _, f := range part.Formatters {
			formats = append(formats, unless(f.Fault, fmt.Sprintf("%q = %q\n", f.Glob, f.Command)))
		}
		// Each check is a gate of its own. Behind && an old failure would hide a new one.
		for _, c := range part.Checks {
			gates = append(gates, unless(c.Fault, part.gate(c)))
		}
	}
	for _, rule := range plan.Rules {
		rules = append(rules, rule.table())
	}
	format := ""
	if len(formats) > 0 {
		format = "[format]\n" + strings.Join(formats, "")
	}
	return "# This project's rules for coding agents. After a change to what it runs or\n" +
		"# loosens, approve it with `snaphook trust`.\n" +
		section("Run on each file that the agent edits.", format,
			"[format]\n\"*.sh\" = \"shfmt -w\"\n") +
		section("Must pass before the agent stops, if its turn changed such files.", strings.Join(gates, "\n"),
			"[[gate]]\nchanged = [\"src/**\"]\nrun     = \"make test\"\n") +
		section("Commands that the agent must not run.", strings.Join(rules, "\n"),
			"[[rule]]\ncommand = \"git commit --no-verify\"\nmessage = \"Fix what the commit hooks report.\"\n")
}

func section(comment, body, example string) string {
	return "\n# " + comment + "\n" + cmp.Or(body, commented(example))
}

func commented(text string) string {
	return "# " + strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", "\n# ") + "\n"
}

// unless returns text as it is, or, if there is a fault, commented out below that.
func unless(fault, text string) string {
	if fault == "" {
		return text
	}
	return commented("Left out, as " + fault + ".\n" + text)
}

func (p Part) gate(c Check) string {
	text := "[[gate]]\n"
	var globs []string
	for _, source := range p.Sources {
		globs = append(globs, within(p.Dir, source))
	}
	if len(globs) > 0 {
		text += "changed = " + list(globs) + "\n"
	}
	text += fmt.Sprintf("run     = %q\n", c.Command)
	if p.Each != "" {
		text += fmt.Sprintf("each    = %q\n", p.Each)
	} else if c.Dir != "." {
		text += fmt.Sprintf("dir     = %q\n", c.Dir)
	}
	return text
}

func (r ManagerRule) table() string {
	var rows []string
	for _, m := range slices.Backward(managers) {
		if m.name == r.Manager {
			continue
		}
		var spellings []string
		for verb := range strings.FieldsSeq(m.installs) {
			spellings = append(spellings, m.name+" "+verb)
		}
		for row := range slices.Chunk(spellings, 6) {
			rows = append(rows, "  "+strings.Trim(list(row), "[]")+",\n")
		}
	}
	text := "[[rule]]\ncommand = [\n" + strings.Join(rows, "") + "]\n"
	text += "unless  = " + list([]string{"--global", "-g", "--prefix"}) + "\n"
	if r.Dir != "." {
		text += fmt.Sprintf("dir     = %q\n", "/"+r.Dir)
	}
	var except []string
	for _, dir := range r.Except {
		except = append(except, "/"+dir)
	}
	if len(except) > 0 {
		text += "unless_dir = " + list(except) + "\n"
	}
	return text + fmt.Sprintf("message = \"This project uses %s.\"\n", r.Manager)
}

func list(texts []string) string {
	var quoted []string
	for _, text := range texts {
		quoted = append(quoted, strconv.Quote(text))
	}
	return "[" + strings.Join(quoted, ", ") + "]"
}
