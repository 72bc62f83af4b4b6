package engine

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/snaphook/snaphook/hook"
	"github.com/snaphook/snaphook/internal/sys/plain"
)

type object = map[string]jsontext.Value

// objectOf returns the members of a JSON object, or nil for any other text.
func objectOf(data []byte) (o object) {
	if json.Unmarshal(data, &o, hook.Lenient()) != nil {
		return nil
	}
	return o
}

func isAsync(line string) bool {
	return strings.Contains(line, `"async"`) && objectOf([]byte(line))["async"].Kind() == 't'
}

// shape is what the client's schema demands of some keys.
type shape struct {
	keys  string
	kinds string // the first characters that the JSON may have
	oneOf string
}

const (
	aString  = `"`
	aBoolean = "tf"
	anObject = "{"
)

var (
	topShapes = []shape{
		{"continue suppressOutput", aBoolean, ""},
		{"stopReason reason systemMessage terminalSequence", aString, ""},
		{"decision", aString, "approve block"},
		{"hookSpecificOutput", anObject, ""},
	}
	specificShapes = []shape{
		{"hookEventName additionalContext permissionDecisionReason classifierContext initialUserMessage sessionTitle displayContent worktreePath", aString, ""},
		{"permissionDecision", aString, "allow deny ask defer"},
		{"action", aString, "accept decline cancel"},
		{"updatedInput decision content", anObject, ""},
		{"retry reloadSkills suppressOriginalPrompt", aBoolean, ""},
		{"watchPaths", "[", ""},
		{"updatedToolOutput updatedMCPToolOutput", `"tf{[0n`, ""},
	}
	allowShapes = []shape{{"behavior", aString, "allow"}, {"updatedInput", anObject, ""}, {"updatedPermissions", "[", ""}}
	denyShapes  = []shape{{"behavior", aString, "allow deny"}, {"message", aString, ""}, {"interrupt", aBoolean, ""}}
)

// conform checks o against shapes. It removes the keys that they do not name, and returns those.
func conform(o object, shapes []shape) (ignored []string, err error) {
	for _, key := range slices.Sorted(maps.Keys(o)) {
		i := slices.IndexFunc(shapes, func(s shape) bool { return plain.Listed(s.keys, key) })
		if i < 0 {
			ignored = append(ignored, key)
			delete(o, key)
		} else if s := shapes[i]; s.oneOf != "" && !plain.Listed(s.oneOf, textOf(o[key])) {
			return nil, fmt.Errorf("%q is %.40s, not one of %s", key, o[key], strings.ReplaceAll(s.oneOf, " ", ", "))
		} else if !strings.ContainsRune(s.kinds, rune(o[key].Kind())) {
			return nil, fmt.Errorf("%q has the wrong type: %.40s", key, o[key])
		}
	}
	return ignored, nil
}

func textOf(v jsontext.Value) string {
	text, _ := jsontext.AppendUnquote(nil, v) // not a string reads as empty
	return string(text)
}

func encode(v any) jsontext.Value {
	data, _ := json.Marshal(v, hook.Lenient(), json.Deterministic(true)) // only JSON that was decoded comes here
	return data
}

// parseAnswer reads a hook's standard output as the client does. The answer is
// nil for plain text and for invalid JSON, but may accompany the error of
// naming another event. ignored lists the keys that count for nothing.
func parseAnswer(event hook.Name, stdout string) (answer *hook.Answer, ignored []string, err error) {
	text := strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(stdout), "\ufeff"))
	if !strings.HasPrefix(text, "{") || !strings.HasSuffix(text, "}") {
		return nil, nil, nil
	}
	var top object
	if err := json.Unmarshal([]byte(text), &top, hook.Lenient()); err != nil {
		if isLog(text) {
			return nil, nil, nil
		}
		if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
			err = syntax.Err
		}
		return nil, nil, fmt.Errorf("its output is not valid JSON: %w", err)
	}
	if top["async"].Kind() == 't' {
		return &hook.Answer{}, nil, nil
	}
	ignored, err = conform(top, topShapes)
	if specific := objectOf(top["hookSpecificOutput"]); err == nil && specific != nil {
		var more []string
		more, err = conformSpecific(specific)
		ignored, top["hookSpecificOutput"] = append(ignored, more...), encode(specific)
	}
	if err == nil {
		err = json.Unmarshal(encode(top), &answer, hook.Lenient())
	}
	if err != nil {
		return nil, nil, fmt.Errorf("its whole answer is dropped: %w", err)
	}
	if s := answer.Specific; s != nil && s.Event != event {
		// The client notices too late to take back a top-level block.
		if answer.Decision != hook.Block {
			answer.Decision = ""
		}
		return &hook.Answer{Decision: answer.Decision, Reason: answer.Reason}, nil, fmt.Errorf("its answer is for %s, not %s", s.Event, event)
	}
	return answer, ignored, nil
}

func conformSpecific(o object) (ignored []string, err error) {
	name := hook.Name(textOf(o["hookEventName"]))
	rules, _ := name.Rules()
	switch {
	case name == "":
		return nil, errors.New(`hookSpecificOutput has no "hookEventName"`)
	case rules.Fields == nil && name != hook.Notification:
		return nil, fmt.Errorf("%.40s takes no hookSpecificOutput", name)
	case name == hook.PermissionRequest:
		verdict, shapes := objectOf(o["decision"]), denyShapes
		if verdict["behavior"] == nil {
			return nil, errors.New(`hookSpecificOutput has no "decision" with a "behavior"`)
		}
		if textOf(verdict["behavior"]) == "allow" {
			shapes = allowShapes
		}
		if ignored, err = conform(verdict, shapes); err != nil {
			return nil, err
		}
		o["decision"] = encode(verdict)
	}
	for _, key := range slices.Sorted(maps.Keys(o)) {
		if key != "hookEventName" && !rules.Takes(key) {
			ignored = append(ignored, key)
			delete(o, key)
		}
	}
	_, err = conform(o, specificShapes)
	return ignored, err
}

// isLog reports whether text is lines of JSON, none of which means anything as
// an answer. The client takes that for plain text.
func isLog(text string) bool {
	for line := range strings.Lines(text) {
		if strings.TrimSpace(line) == "" {
			continue
		}
		o := objectOf([]byte(line))
		if _, err := conform(o, topShapes); !jsontext.Value(line).IsValid(hook.Lenient()) || err == nil && len(o) > 0 {
			return false
		}
	}
	return true
}
