package install

import (
	"bytes"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff"
	"github.com/tailscale/hujson"
)

// Substitution changes one value of a hook in Claude Code's settings. With no
// Event, it changes the name of an event.
type Substitution struct {
	Path string // of the file
	// Event and Command pick the hook.
	Event, Command string
	// Key is of the hook, or "matcher". For "args" each item is meant.
	Key      string
	Old, New string
}

// Edit is a change to a settings file that keeps every other byte.
type Edit struct {
	Path          string
	Before, After []byte // as UTF-8
	file          snapshot
}

// NewEdit works out what those of the substitutions that are for a file make of it.
func NewEdit(path string, substitutions []Substitution) (*Edit, error) {
	file, err := readSnapshot(path)
	if err != nil {
		return nil, err
	}
	d, err := parseDocument(file.data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	// All are found before any is made, since a hook is known by its command.
	targets := map[*hujson.Value]string{}
	for _, s := range substitutions {
		for _, v := range s.candidates(lookup(&d.root, "hooks")) {
			if s.Path == path && text(v) == s.Old {
				targets[v] = s.New
			}
		}
	}
	for v, content := range targets {
		v.Value = respell(v.Value.(hujson.Literal), content)
	}
	return &Edit{Path: path, Before: file.data, After: d.bytes(), file: file}, nil
}

func (s Substitution) candidates(hooks *hujson.Value) (found []*hujson.Value) {
	if hooks == nil {
		return nil
	}
	if events, ok := hooks.Value.(*hujson.Object); ok && s.Event == "" {
		for i := range events.Members {
			found = append(found, &events.Members[i].Name)
		}
		return found
	}
	groups, _ := contents(lookup(hooks, s.Event))
	for _, group := range groups {
		handlers, _ := contents(lookup(group.value, "hooks"))
		for _, h := range handlers {
			if text(lookup(h.value, "command")) != s.Command {
				continue
			}
			v := lookup(h.value, s.Key)
			if s.Key == "matcher" {
				v = lookup(group.value, s.Key)
			}
			items, _ := contents(v)
			for _, item := range items {
				found = append(found, item.value)
			}
			found = append(found, v)
		}
	}
	return found
}

// respell gives a literal new content. What stays of a string keeps its escapes.
func respell(old hujson.Literal, content string) hujson.Literal {
	if old.Kind() != '"' {
		return hujson.Literal(content)
	}
	was := text(&hujson.Value{Value: old})
	// offsets maps each offset in the content to that in the literal.
	offsets := make([]int, len(was)+1)
	at := 1
	for i, r := range was {
		offsets[i] = at
		at += spelledLength(old[at:], r)
	}
	offsets[len(was)] = at
	edits := udiff.Strings(was, content)
	for i, e := range edits {
		escaped := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\t", `\t`, "\r", `\r`).Replace(e.New)
		edits[i] = udiff.Edit{Start: offsets[e.Start], End: offsets[e.End], New: escaped}
	}
	spelled, err := udiff.ApplyBytes(old, edits)
	if err != nil {
		return hujson.String(content)
	}
	return spelled
}

// spelledLength returns how many bytes at the start of a JSON string's rest spell r.
func spelledLength(rest []byte, r rune) int {
	const escape = len(`\u0000`)
	switch {
	case bytes.HasPrefix(rest, []byte(`\u`)) && r > 0xffff:
		return 2 * escape
	case bytes.HasPrefix(rest, []byte(`\u`)):
		return escape
	case rest[0] == '\\':
		return 2
	}
	_, size := utf8.DecodeRune(rest)
	return size
}

// Apply writes the file, unless something else has changed it meanwhile.
func (e *Edit) Apply() error {
	if err := e.file.overwrite(e.After, 0o644); err != nil {
		return fmt.Errorf("%s is unchanged: %w", e.Path, err)
	}
	return nil
}
