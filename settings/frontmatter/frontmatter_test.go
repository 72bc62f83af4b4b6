package frontmatter_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/snaphook/snaphook/settings"
	"github.com/snaphook/snaphook/settings/frontmatter"
)

const skill = `---
name: other
description: Use when: [asked
hooks:
  Stop:
  - hooks:
      - &check
        type: command
        command: |
          make check
        timeout: 1.5
        once: true
      - {type: command}
  PreToolUse: [{matcher: Bash, hooks: [*check]}]
model: 1
---
hooks: in the body
`

func TestParse(t *testing.T) {
	for _, text := range []string{skill, "\ufeff" + strings.ReplaceAll(skill, "\n", "\r\n")} {
		f := frontmatter.Parse(settings.Skill, "skills/ship/SKILL.md", []byte(text))
		if len(f.Handlers) != 2 || len(f.Problems) != 1 || f.Problems[0].Line != 13 || f.Ignored() != nil {
			t.Fatalf("%+v", f)
		}
		if h := f.Handlers[0]; h.Line != 7 || h.Owner != "ship" || h.Command != "make check\n" || h.Timeout != 1.5 || !h.Once {
			t.Errorf("%#v", h)
		}
	}
	if f := frontmatter.Parse(settings.Subagent, "agents/a.md", []byte(skill)); f.Handlers[0].Owner != "other" {
		t.Errorf("a subagent is known as %q", f.Handlers[0].Owner)
	}
}

func TestNoHooks(t *testing.T) {
	for _, text := range []string{"", "hooks: {}\n", "---\nname: a\n---\nhooks: {}\n", "---\nhooks: {}\n"} {
		if f := frontmatter.Parse(settings.Skill, "a.md", []byte(text)); f != nil {
			t.Errorf("%q gave %+v", text, f)
		}
	}
}

func TestBadYAML(t *testing.T) {
	bomb := []byte("hooks:\n  a: &a [x, x, x, x, x, x, x, x, x]\n")
	for c := 'b'; c < 'n'; c++ {
		bomb = fmt.Appendf(bomb, "  %c: &%[1]c [%s]\n", c, strings.Repeat("*"+string(c-1)+", ", 9))
	}
	for _, text := range []string{"hooks: [\n", "hooks: &a {Stop: *a}\n", string(bomb)} {
		if f := frontmatter.Parse(settings.Skill, "a.md", []byte("---\n"+text+"---\n")); f.Ignored() == nil {
			t.Errorf("%q gave %+v", text, f)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(skill)
	f.Fuzz(func(t *testing.T, text string) {
		if file := frontmatter.Parse(settings.Skill, "a.md", []byte(text)); file != nil {
			for _, h := range file.Handlers {
				if h.Line < 2 || h.Owner != "a" {
					t.Errorf("%#v", h)
				}
			}
		}
	})
}

func ExampleParse() {
	file := frontmatter.Parse(settings.Skill, "skills/ship/SKILL.md", []byte(`---
hooks:
  Stop:
    - hooks: [{type: command, command: make check}]
---`))
	h := file.Handlers[0]
	fmt.Println(h.Owner, h.Event, h.Command)
	// Output: ship Stop make check
}
