package sql

import (
	"strings"

	"github.com/snaphook/snaphook/internal/sys/plain"
)

// mongo looks for the destructive methods in a script for the MongoDB shell.
func (r *reader) mongo(text string) {
	l := lexer{Mongo, plain.Cursor{Rest: text}}
	var s statement
	for t := l.next(false); t.kind != end; t = l.next(false) {
		s = append(s, t)
	}
	for i, t := range s {
		command := token{word, s.at(i + 3).text} // which may be quoted
		if t.is("runCommand adminCommand") && s.at(i+2).is("{") && command.is("drop dropDatabase") {
			r.lose("a database or a collection", "")
		}
		if !s.at(i-1).is(".") || !s.at(i+1).is("(") {
			continue
		}
		collection := s.at(i - 2).text
		if s.at(i - 2).is(") ]") { // getCollection("users")
			collection = s.at(i - 3).text
		}
		all := s.at(i+2).is(")") || s.at(i+2).is("{") && s.at(i+3).is("}")
		switch {
		case t.is("dropDatabase"):
			r.lose("the database", "")
		case t.is("drop"):
			r.lose("the collection", collection)
		case t.is("deleteMany remove") && all:
			r.lose("every document in", collection)
		case t.is("updateMany") && all:
			r.lose("the old values in every document of", collection)
		}
	}
}

// redis reads commands, one on each line.
func (r *reader) redis(text string) {
	for line := range strings.Lines(strings.ToLower(text)) {
		command, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
		rest = strings.ReplaceAll(rest, `"`, "'")
		has := func(part string) bool { return strings.Contains(rest, part) }
		command = strings.Trim(command, `"';`)
		switch {
		case command == "flushall" || command == "eval" && has("'flushall'"):
			r.lose("every key on the server", "")
		case command == "flushdb" || command == "eval" && (has("'flushdb'") || has("'del'") && has("'*'")):
			r.lose("every key in the database", "")
		case command == "xtrim" && strings.HasSuffix(rest, " 0"):
			r.lose("every entry of the stream", "")
		case command == "cluster" && has("reset"):
			r.lose("the node's place in the cluster", "")
		case command == "shutdown" && has("nosave"):
			r.lose("the keys that are not yet saved", "")
		}
	}
}
