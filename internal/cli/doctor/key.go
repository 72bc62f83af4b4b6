package doctor

import (
	"fmt"
	"strings"

	"github.com/snaphook/snaphook/engine"
	"github.com/snaphook/snaphook/hook"
	"github.com/snaphook/snaphook/internal/cli/doctor/script"
	"github.com/snaphook/snaphook/internal/sys/jsontree"
	"github.com/snaphook/snaphook/internal/sys/plain"
)

// squash returns a key as it is in every style: in lower case, with no underscores.
func squash(key string) string { return strings.ToLower(strings.ReplaceAll(key, "_", "")) }

// Keys, squashed, that people give where the client looks for none.
const (
	// A true value of one of refusingKeys objects, as does a false one of passingKeys.
	refusingKeys = "block blocked deny denied cancel abort"
	passingKeys  = "allow allowed approve approved ok proceed continue"
	decisionKeys = "permissiondecision decision behavior permission action result status verdict"
	contextKeys  = "additionalcontext context contextinjection systemmessage systemprompt updatedprompt modifiedprompt"
	messageKeys  = "message feedback warning error reason output permissiondecisionreason"
	rewriteKeys  = "updatedinput modifiedinput updatedtoolinput updatedtooloutput updatedoutput updatedmcptooloutput"
)

// ignoredKey reports a key that means to have an effect which the answer lacks.
func (a answer) ignoredKey(keys []string) *Finding {
	root := jsontree.Of([]byte(a.Output.Stdout))
	var worst *Finding
	for _, key := range keys {
		for _, n := range []*jsontree.Node{root.Get("hookSpecificOutput", key), root.Get(key)} {
			worst = graver(worst, a.lostEffect(key, n))
		}
	}
	return worst
}

// lostEffect says what is lost with the node n, which is or lies under an ignored key.
func (a answer) lostEffect(key string, n *jsontree.Node) *Finding {
	if n == nil {
		return nil
	}
	name := squash(n.Key)
	problem := fmt.Sprintf("the hook answers with %q, which means nothing to %s in that place", key, a.rules.Event)
	lost := func(l level, consequence, fix string) *Finding {
		return newFinding(l, "ignored-key", problem, consequence, fix)
	}
	undecided := a.Decision == hook.None && a.Output.Code != 2 && !a.halts()
	untold := a.Context+a.Reason+a.Answer.SystemMessage == "" && n.Is(jsontree.String) && n.Text() != ""
	unchanged := a.specific().UpdatedInput == nil && a.specific().UpdatedOutput == nil
	isMessage := plain.Listed(messageKeys, name) && n.Text() != ""
	_, urgency := loudest(n.Text())
	switch {
	case undecided && name == "permissiondecision" && n.Text() == "allow" && a.rules.Event == hook.PreToolUse:
		return lost(warning, "it approves nothing, and the usual rules decide", a.validAnswer())
	case undecided && (objects(name, n) || a.rules.Event == hook.PermissionRequest && grants(name, n)):
		return lost(fault, "the client carries on as if it had said nothing", a.validAnswer())
	case unchanged && plain.Listed(rewriteKeys, name) && (len(n.All()) > 0 || n.Is(jsontree.String)):
		return lost(fault, "nothing is changed",
			`in "hookSpecificOutput", give "updatedInput" before a call, or "updatedToolOutput" after it`)
	case isMessage && a.refuses() && a.has(engine.NoReason):
		return lost(fault, "it blocks, but nobody is told why", a.validAnswer())
	case untold && (plain.Listed(contextKeys, name) || isMessage && urgency >= advice):
		return lost(fault, "the text reaches nobody", a.howToTell())
	case untold && isMessage && strings.HasPrefix(n.Text(), script.Hole):
		return lost(warning, "the text reaches nobody", a.howToTell())
	}
	var worst *Finding
	if strings.HasPrefix(name, "hook") || plain.Listed("specificoutput output response result decision", name) {
		for _, member := range n.All() {
			worst = graver(worst, a.lostEffect(key, member))
		}
	}
	return worst
}

// objects reports whether a misplaced decision asks for anything but the usual course.
func objects(name string, n *jsontree.Node) bool {
	switch {
	case n.Is(jsontree.Bool) && n.True():
		return plain.Listed(refusingKeys, name)
	case n.Is(jsontree.Bool):
		return plain.Listed(passingKeys, name)
	case name == "permissiondecision":
		return n.Is(jsontree.String) && n.Text() != ""
	}
	return plain.Listed(decisionKeys, name) &&
		plain.Listed("deny denied block blocked ask reject", strings.ToLower(n.Text()))
}

// grants reports whether a misplaced decision lets a call through.
func grants(name string, n *jsontree.Node) bool {
	return n.True() && plain.Listed("allow approve approved", name) ||
		plain.Listed(decisionKeys, name) && plain.Listed("allow approve", n.Text())
}
