package effect

import (
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/effect/intent"
	"github.com/snaphook/snaphook/internal/sys/plain"
)

// selectsPublic reports whether an expression yields only fields that hold no
// credential, such as names and dates.
func selectsPublic(expression string) bool {
	fields, valueless := selected(expression)
	private := func(field string) bool { return !intent.Split(field).Public() }
	return valueless || len(fields) > 0 && !slices.ContainsFunc(fields, private)
}

// selectsCredential reports whether an expression yields a field that is named as a credential.
func selectsCredential(expression string) bool {
	fields, _ := selected(expression)
	return slices.ContainsFunc(fields, func(field string) bool {
		plural := strings.HasSuffix(field, "s") && intent.Split(field).Last() != "credentials" // of names, or a count
		return holdsCredential(field) && !plural
	})
}

// holdsCredential goes by the name of a field or a variable: api_token, but not use_token.
func holdsCredential(name string) bool {
	words := intent.Split(name)
	return words.Credential() && !words.Has("has is use require public publishable")
}

// selected returns the fields that an expression in jq, JMESPath, JSONPath or a Go
// template yields, or else whether it yields only names or sizes. A field with no
// name stands for a whole object.
func selected(expression string) (fields []string, valueless bool) {
	if strings.Contains(expression, "{{$k}}") && strings.Count(expression, "$v") == 1 { // the keys of a Go map
		return nil, true
	}
	if passesOnKeys(expression) {
		return nil, true
	}
	stages := strings.Split(withoutIndexes(expression), "|")
	for len(stages) > 1 && reshapes(stages[len(stages)-1]) {
		stages = stages[:len(stages)-1]
	}
	rest := strings.TrimSpace(stages[len(stages)-1])
	switch {
	case plain.Listed("keys keys_unsorted length type empty", rest), plain.HasPrefix(rest, "keys(", "has(", "length("),
		rest == ".key" && strings.Contains(expression, "to_entries"), strings.HasSuffix(rest, "= null"):
		return nil, true
	case strings.Contains(rest, "select(") || strings.Contains(rest, "del("):
		return []string{""}, false
	}
	for previous := ""; rest != ""; {
		end := strings.IndexAny(rest+" ", " ,:=(){}[]\"'+")
		field := rest[:end]
		mark := rest[end:min(end+1, len(rest))]
		rest = rest[end+len(mark):]
		switch {
		case field == "" || field[0] == '\\' || plain.Listed("range end", field):
		case plain.Listed(": = (", mark), previous == "range": // a label, a function, or what is looped over
		case strings.HasSuffix(field, ".") && plain.Listed(`{ [ "`, mark): // its fields follow
		default:
			fields = append(fields, field[strings.LastIndexByte(field, '.')+1:])
		}
		previous = field
	}
	return fields, false
}

// passesOnKeys recognises a pipeline in which one stage keeps only the keys, and
// no later one can reach a value: `[.auths | keys[] | {registry: .}]`.
func passesOnKeys(expression string) bool {
	if strings.Contains(expression, "$") || intent.Split(expression).Has("input inputs env strenv load parent root") {
		return false
	}
	pipeline := strings.TrimSpace(withoutIndexes(expression))
	if strings.HasPrefix(pipeline, "[") && strings.Index(pipeline, "]") == len(pipeline)-1 {
		pipeline = pipeline[1 : len(pipeline)-1]
	}
	for stage := range strings.SplitSeq(pipeline, "|") {
		if strings.ContainsAny(stage, `([{"#`) || intent.Split(stage).Has("if def") { // what follows may be one branch of many
			return false
		}
		if plain.Listed("keys keys_unsorted", strings.TrimSpace(stage)) {
			return true
		}
	}
	return false
}

// reshapes recognises the stages of a pipeline that add nothing to what they are given.
func reshapes(stage string) bool {
	return plain.Listed("@csv @tsv @text sort unique first last", strings.TrimSpace(stage))
}

// withoutIndexes drops [], [0], [*] and [?filter], which pick items and not fields.
func withoutIndexes(expression string) string {
	var kept strings.Builder
	for {
		before, rest, found := strings.Cut(expression, "[")
		kept.WriteString(before)
		if !found {
			return kept.String()
		}
		expression = rest
		if rest != "" && strings.IndexByte("]*?-0123456789", rest[0]) >= 0 {
			_, expression, _ = strings.Cut(rest, "]")
		} else {
			kept.WriteByte('[')
		}
	}
}
