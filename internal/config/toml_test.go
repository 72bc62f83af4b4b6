package config

import (
	"strings"
	"testing"
	"unicode"

	"github.com/pelletier/go-toml/v2"

	"github.com/snaphook/snaphook/internal/guard"
)

// Whatever a stranger's file says, it loosens nothing and its problems are
// printable. Whatever the library's own decoder accepts is accepted.
func FuzzUntrustedFile(f *testing.F) {
	f.Add(everyKey)
	f.Add("a.b = [{c = [[1], {}]}]\n[[x.y]]\n[x]\n[[x.y.z]]\n[rule.a]")
	f.Add("rule = [{path = ['a'], contains = '(?i)b{2}', verdict = 'note', message = 'c'}, {command = 'A=1 b', dir = 'c'}]")
	f.Add("\xff\xfeo\x00f\x00")
	f.Fuzz(func(t *testing.T, text string) {
		doc, fault := parse([]byte(text))
		if fault != nil {
			if toml.Unmarshal([]byte(text), new(map[string]any)) == nil && !strings.Contains(fault.text, "entries") {
				t.Fatalf("valid TOML is refused: %+v", fault)
			}
			return
		}
		m := &merge{Config: &Config{Checkpoint: defaultLimits}}
		(&layer{merge: m, source: project, file: "file"}).document(document{root: doc})
		loose := m.AskInBypass || m.Checkpoint != defaultLimits ||
			len(m.Off)+len(m.Policy.Except)+len(m.Policy.Exceptions)+len(m.Formatters)+len(m.Context.Notes) > 0
		loose = loose || len(m.Context.Files)+len(m.Context.Commands) > 0 || m.Notify != Notify{}
		for _, r := range m.Policy.Rules {
			loose = loose || r.Verdict < guard.Ask
		}
		for _, g := range m.Gates {
			loose = loose || g.Run != ""
		}
		for _, r := range guard.Rules() {
			v, set := m.Policy.Verdicts[r.ID]
			loose = loose || set && v < r.Verdict
		}
		if loose {
			t.Errorf("loosened: %+v", m.Config)
		}
		for _, p := range m.Problems {
			if strings.ContainsFunc(p.String(), unicode.IsControl) {
				t.Errorf("not printable: %q", p)
			}
		}
	})
}
