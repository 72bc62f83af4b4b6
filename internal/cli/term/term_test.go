package term

import (
	"strings"
	"testing"
)

func TestEscape(t *testing.T) {
	const text = "é日本\t\x1b]0;x\a\r\n\u009b\u202e\xff\\"
	if got, want := Escape(text), `é日本\t\x1b]0;x\a\r\n\u009b\u202e\xff\`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if got, want := EscapeLines(text), "é日本\t"+`\x1b]0;x\a`+"\n"+`\u009b\u202e\xff\`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestPrinter(t *testing.T) {
	for want, draw := range map[string]func(*Printer){
		"Fix: one two three\n     four\n     /a/path/that/is/too/long\n       five\n": func(p *Printer) {
			p.Wrap("Fix: ", "one two three four /a/path/that/is/too/long\n  five")
		},
		"\x1b[31ma\x1b[m     1\n日本  2\n": func(p *Printer) {
			p.colour = true
			p.Table(nil, [][]string{{p.Paint(Red, "a"), "1"}, {"日本", "2"}})
		},
		"a  " + strings.Repeat("x", 19) + "…\n": func(p *Printer) {
			p.Terminal = true
			p.Table(nil, [][]string{{"a", strings.Repeat("x", 99)}})
		},
		`["\u001b\u009b",[]]` + "\n": func(p *Printer) { _ = p.JSONLine([]any{"\x1b\u009b", []int(nil)}) },
		"plain 999 B 1.0 MB\n":       func(p *Printer) { p.Println(p.Paint(Red, "plain"), Bytes(999), Bytes(999_999)) },
	} {
		var out strings.Builder
		p := New(&out)
		p.Width = 20
		if draw(p); out.String() != want {
			t.Errorf("got %q, want %q", out.String(), want)
		}
	}
}

func TestConfirm(t *testing.T) {
	p := New(new(strings.Builder))
	for answer, want := range map[string]bool{"y\n": true, "Yes\r\n": true, "y": true, "\n": false, "yep\n": false} {
		if got, err := p.Confirm(strings.NewReader(answer), "Sure?"); got != want || err != nil {
			t.Errorf("%q: %t, %v", answer, got, err)
		}
	}
	if _, err := p.Confirm(strings.NewReader(""), "Sure?"); err == nil {
		t.Error("silence counted as an answer")
	}
}
