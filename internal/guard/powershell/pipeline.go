package powershell

import (
	"strings"

	"github.com/snaphook/snaphook/internal/guard/shell"
	"github.com/snaphook/snaphook/internal/sys/plain"
)

// pick reads Select-Object.
func (u *use) pick() values {
	if name, ok := u.bound["expandproperty"]; ok {
		return property(u.in, strings.ToLower(name.word("").Text))
	}
	names := strings.ToLower(u.bound["property"].word(" ").Text)
	showsLine := names == "" || plain.Listed(names, "line") || plain.Listed(names, "*")
	switch {
	case u.in.taint().Secret && !showsLine:
		return text(shell.Hole) // of a match, only where it is
	case u.hasProcesses() && len(u.given("first last")) > 0:
		return text(shell.Hole)
	}
	return u.in
}

// hasProcesses reports whether the input is a list of processes. Once some
// are picked, it no longer stands for all of one name.
func (u *use) hasProcesses() bool { return u.in.taint().From.Kind == shell.FromProcesses }

// where drops the items that are known to fail the test, once they are needed.
func (u *use) where() values {
	const maxTested = 10_000
	test := u.given("filterscript property")
	if len(test) == 0 || len(u.in) == 0 || u.in.taint().Secret {
		return u.in
	}
	if u.hasProcesses() {
		return text(shell.Hole)
	}
	start := u.state
	kept := shell.Stream{Taint: u.in.taint(), Source: func(effort shell.Effort) string {
		// This runs in the middle of whichever later command reads the items.
		defer func(reader branch) { u.branch = reader }(u.branch)
		var lines strings.Builder
		for i, item := range u.in.items(effort) {
			u.branch = branch{state: start}
			if i >= maxTested || u.holds(test[0], item) != shell.Failure {
				lines.WriteString(item.Text + "\n")
			}
		}
		return lines.String()
	}}
	return values{{lines: &kept, isFile: u.in[0].isFile}}
}

// holds applies Where-Object's block, or its property and operator, to an item.
func (u *use) holds(test, item value) shell.Status {
	if test.block != nil {
		u.set("_", values{item})
		return u.capture(u.round(test.block)).truth()
	}
	result := property(values{item}, strings.ToLower(test.Text))
	for operator, operand := range u.bound {
		if operator != leftOver && operator != "property" {
			result = operate("-"+operator, result, operand)
		}
	}
	return result.truth()
}

// round returns the step that runs a block for one item, which return ends.
func (e *evaluator) round(block *node) step {
	return func(from []state) flow { return e.Until(shell.Return, from, e.statements(block.kids)) }
}

// forEach runs blocks on each item, or takes a member of each.
func (e *evaluator) forEach(in, actions values) (out values) {
	for _, action := range actions {
		switch {
		case action.block != nil:
			outer := e.state
			out = out.add(e.capture(e.loop("_", in, e.round(action.block))))
			e.state = e.revert(outer, "_")
		case strings.EqualFold(action.Text, "delete"):
			e.posix("rm", e.paths(in, false)...)
		default:
			out = out.add(property(in, strings.ToLower(action.Text)))
		}
	}
	return out
}
