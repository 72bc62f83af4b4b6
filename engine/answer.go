package engine

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/hook"
	"github.com/snaphook/snaphook/internal/sys/jsontree"
)

// What the client's schema demands of an answer.
var (
	topFields = []jsontree.Field{
		{Keys: "continue suppressOutput", Kind: jsontree.Bool},
		{Keys: "stopReason reason systemMessage terminalSequence", Kind: jsontree.String},
		{Keys: "decision", Kind: jsontree.String, OneOf: "approve block"},
		{Keys: "hookSpecificOutput", Kind: jsontree.Object},
	}
	specificFields = []jsontree.Field{
		{Keys: `hookEventName additionalContext permissionDecisionReason classifierContext initialUserMessage
			sessionTitle displayContent worktreePath`, Kind: jsontree.String},
		{Keys: "permissionDecision", Kind: jsontree.String, OneOf: "allow deny ask defer"},
		{Keys: "action", Kind: jsontree.String, OneOf: "accept decline cancel"},
		{Keys: "updatedInput decision content", Kind: jsontree.Object},
		{Keys: "retry reloadSkills suppressOriginalPrompt", Kind: jsontree.Bool},
		{Keys: "watchPaths", Kind: jsontree.Array, Each: &jsontree.Field{Kind: jsontree.String}},
		{Keys: "updatedToolOutput updatedMCPToolOutput", Kind: jsontree.Any},
	}
	allowFields = []jsontree.Field{
		{Keys: "behavior", Kind: jsontree.String},
		{Keys: "updatedInput", Kind: jsontree.Object},
		{Keys: "updatedPermissions", Kind: jsontree.Array},
	}
	denyFields = []jsontree.Field{
		{Keys: "behavior", Kind: jsontree.String, OneOf: "allow deny", Required: true},
		{Keys: "message", Kind: jsontree.String},
		{Keys: "interrupt", Kind: jsontree.Bool},
	}
)

func isAsync(line string) bool {
	return strings.Contains(line, `"async"`) && jsontree.Of([]byte(line)).Get("async").True()
}

// answerReader takes from an answer the keys that count.
type answerReader struct {
	ignored []string
}

// keep removes the members of n that do not count, and notes their keys.
func (r *answerReader) keep(n *jsontree.Node, counts func(key string) bool) {
	n.Items = slices.DeleteFunc(n.Items, func(m *jsontree.Node) bool {
		if !counts(m.Key) {
			r.ignored = append(r.ignored, m.Key)
		}
		return !counts(m.Key)
	})
}

// conform keeps the members of n that fields name, and checks them.
func (r *answerReader) conform(n *jsontree.Node, fields []jsontree.Field) error {
	r.keep(n, func(key string) bool { return jsontree.Find(fields, key) != nil })
	return jsontree.Misfit(n, fields)
}

// parseAnswer reads a hook's standard output as the client does. The answer is
// nil for plain text and for invalid JSON, but may accompany the error of
// naming another event. ignored lists the keys that count for nothing.
func parseAnswer(event hook.Name, stdout string) (answer *hook.Answer, ignored []string, err error) {
	text := strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(stdout), "\ufeff"))
	if !strings.HasPrefix(text, "{") || !strings.HasSuffix(text, "}") {
		return nil, nil, nil
	}
	top, err := jsontree.Parse([]byte(text))
	switch {
	case err != nil && isLog(text):
		return nil, nil, nil
	case err != nil:
		return nil, nil, fmt.Errorf("its output is not valid JSON: %w", err)
	case top.Get("async").True():
		return &hook.Answer{}, nil, nil
	}
	var r answerReader
	answer, err = r.answer(top)
	if err != nil {
		return nil, nil, fmt.Errorf("its whole answer is dropped: %w", err)
	}
	if s := answer.Specific; s != nil && s.Event != event {
		// The client notices too late to take back a top-level block.
		late := &hook.Answer{Reason: answer.Reason}
		if answer.Decision == hook.Block {
			late.Decision = hook.Block
		}
		return late, nil, fmt.Errorf("its answer is for %s, not %s", s.Event, event)
	}
	return answer, r.ignored, nil
}

func (r *answerReader) answer(n *jsontree.Node) (a *hook.Answer, err error) {
	if err := r.conform(n, topFields); err != nil {
		return nil, err
	}
	a = &hook.Answer{
		StopReason:       n.Get("stopReason").Text(),
		Decision:         hook.Decision(n.Get("decision").Text()),
		Reason:           n.Get("reason").Text(),
		SystemMessage:    n.Get("systemMessage").Text(),
		TerminalSequence: n.Get("terminalSequence").Text(),
		SuppressOutput:   n.Get("suppressOutput").True(),
	}
	if goesOn := n.Get("continue"); goesOn != nil {
		a.Continue = new(goesOn.True())
	}
	if specific := n.Get("hookSpecificOutput"); specific != nil {
		a.Specific, err = r.specific(specific)
	}
	return a, err
}

func (r *answerReader) specific(n *jsontree.Node) (s *hook.Specific, err error) {
	name := hook.Name(n.Get("hookEventName").Text())
	rules, _ := name.Rules()
	switch {
	case name == "":
		return nil, errors.New(`hookSpecificOutput has no "hookEventName"`)
	case rules.Fields == nil && name != hook.Notification:
		return nil, fmt.Errorf("%.40s takes no hookSpecificOutput", name)
	}
	r.keep(n, func(key string) bool { return key == "hookEventName" || rules.Takes(key) })
	if err := jsontree.Misfit(n, specificFields); err != nil {
		return nil, err
	}
	s = &hook.Specific{
		Event:                  name,
		Context:                n.Get("additionalContext").Text(),
		Permission:             hook.Decision(n.Get("permissionDecision").Text()),
		PermissionReason:       n.Get("permissionDecisionReason").Text(),
		UpdatedInput:           n.Get("updatedInput").Raw(),
		Retry:                  n.Get("retry").True(),
		UpdatedOutput:          n.Get("updatedToolOutput").Raw(),
		UpdatedMCPOutput:       n.Get("updatedMCPToolOutput").Raw(),
		ClassifierContext:      n.Get("classifierContext").Text(),
		InitialUserMessage:     n.Get("initialUserMessage").Text(),
		SessionTitle:           n.Get("sessionTitle").Text(),
		WatchPaths:             n.Get("watchPaths").Strings(),
		ReloadSkills:           n.Get("reloadSkills").True(),
		SuppressOriginalPrompt: n.Get("suppressOriginalPrompt").True(),
		DisplayContent:         n.Get("displayContent").Text(),
		WorktreePath:           n.Get("worktreePath").Text(),
		Action:                 n.Get("action").Text(),
		Content:                n.Get("content").Raw(),
	}
	if name == hook.PermissionRequest {
		s.Request, err = r.verdict(n.Get("decision"))
	}
	return s, err
}

func (r *answerReader) verdict(n *jsontree.Node) (*hook.Verdict, error) {
	if n == nil {
		return nil, errors.New(`hookSpecificOutput has no "decision" with a "behavior"`)
	}
	behavior := hook.Decision(n.Get("behavior").Text())
	fields := denyFields
	if behavior == hook.Allow {
		fields = allowFields
	}
	if err := r.conform(n, fields); err != nil {
		return nil, err
	}
	return &hook.Verdict{
		Behavior:           behavior,
		UpdatedInput:       n.Get("updatedInput").Raw(),
		UpdatedPermissions: n.Get("updatedPermissions").Raw(),
		Message:            n.Get("message").Text(),
		Interrupt:          n.Get("interrupt").True(),
	}, nil
}

// isLog reports whether text is lines of JSON, none of which means anything as
// an answer. The client takes that for plain text.
func isLog(text string) bool {
	for line := range strings.Lines(text) {
		if strings.TrimSpace(line) == "" {
			continue
		}
		n := jsontree.Of([]byte(line))
		if n == nil {
			return false
		}
		if new(answerReader).conform(n, topFields) == nil && len(n.Items) > 0 {
			return false
		}
	}
	return true
}
