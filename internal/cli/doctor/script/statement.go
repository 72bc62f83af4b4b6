package script

import "slices"

// statement is a line of code, and the block under it if it has one.
type statement struct {
	head []token
	body []statement
}

func (lang *language) statements(tokens []token) []statement {
	if lang.braces {
		return bracedBlock(tokens)
	}
	return indentedBlock(tokens, 0)
}

func indentedBlock(tokens []token, depth int) (block []statement) {
	for len(tokens) > 0 && depth < maxNesting {
		line := nextLine(tokens, func(token) bool { return true })
		end := nextLine(tokens, func(t token) bool { return t.indent <= tokens[0].indent })
		head := tokens[:line]
		colon := slices.IndexFunc(head, func(t token) bool { return t.is(":") })
		opens := head[0].among("if elif else for while try except finally with def async class")
		switch {
		case opens && colon >= 0:
			block = append(block, statement{head[:colon], indentedBlock(tokens[colon+1:end], depth+1)})
		case line < end:
			block = append(block, statement{head, indentedBlock(tokens[line:end], depth+1)})
		default:
			for _, part := range split(head, ";") {
				block = append(block, statement{head: part})
			}
		}
		tokens = tokens[end:]
	}
	return block
}

// nextLine returns where the next line that fits begins.
func nextLine(tokens []token, fits func(token) bool) int {
	for i := 1; i < len(tokens); i++ {
		if tokens[i].first && fits(tokens[i]) {
			return i
		}
	}
	return len(tokens)
}

// split cuts tokens at each separator, and leaves out empty parts.
func split(tokens []token, separator string) (parts [][]token) {
	for len(tokens) > 0 {
		end := slices.IndexFunc(tokens, func(t token) bool { return t.is(separator) })
		if end < 0 {
			end = len(tokens)
		}
		if end > 0 {
			parts = append(parts, tokens[:end])
		}
		tokens = tokens[min(end+1, len(tokens)):]
	}
	return parts
}

func bracedBlock(tokens []token) (block []statement) {
	for len(tokens) > 0 {
		var s statement
		s, tokens = bracedStatement(tokens, 0)
		if len(s.head) > 0 {
			block = append(block, s)
		}
	}
	return block
}

// bracedStatement returns the first statement, and the tokens after it.
func bracedStatement(tokens []token, depth int) (statement, []token) {
	for len(tokens) > 1 && tokens[0].among("export default async static private public") && !tokens[1].among(": (") {
		tokens = tokens[1:]
	}
	if tokens[0].is("else") && len(tokens) > 1 && tokens[1].is("if") {
		tokens = tokens[1:]
	}
	headEnd := blockHead(tokens)
	switch rest := tokens[headEnd:]; {
	case headEnd == 0 || len(rest) == 0 || depth >= maxNesting:
		end := statementEnd(tokens)
		return statement{head: tokens[:end]}, tokens[max(end, 1):]
	case tokens[0].among("case default"):
		end := slices.IndexFunc(rest, func(t token) bool { return t.first && t.among("case default") })
		if end < 0 {
			end = len(rest)
		}
		if end > 0 && rest[0].is("{") {
			return statement{tokens[:headEnd], bracedBlock(rest[0].items)}, rest[end:]
		}
		return statement{tokens[:headEnd], bracedBlock(rest[:end])}, rest[end:]
	case rest[0].is("{"):
		return statement{tokens[:headEnd], append(bracedBlock(rest[0].items), statement{})}, rest[1:]
	default:
		only, after := bracedStatement(rest, depth+1)
		return statement{tokens[:headEnd], []statement{only}}, after
	}
}

// blockHead returns how many tokens come before the block that tokens open, or 0 if they open none.
func blockHead(tokens []token) int {
	hasParens := len(tokens) > 1 && tokens[1].is("(")
	isMethod := len(tokens) > 2 && tokens[0].kind == word && hasParens && tokens[2].is("{")
	switch first := tokens[0]; {
	case first.among("if while switch catch") && hasParens, isMethod:
		return 2
	case first.among("else try finally do catch"):
		return 1
	case first.is("for"):
		return slices.IndexFunc(tokens, func(t token) bool { return t.is("(") }) + 1
	case first.among("case default"):
		return slices.IndexFunc(tokens, func(t token) bool { return t.is(":") }) + 1
	case first.among("function class"):
		for i := 1; i < len(tokens); i++ {
			if tokens[i].is("{") && !tokens[i-1].among(": < | &") { // else it is a type
				return i
			}
		}
	}
	return 0
}

// statementEnd returns the index of the semicolon or the line that ends a simple statement.
func statementEnd(tokens []token) int {
	for i, t := range tokens {
		if t.is(";") {
			return i
		}
		if i == 0 || !t.first || t.kind == operator {
			continue
		}
		if before := tokens[i-1]; before.kind != operator || before.among("( [ {") {
			return i
		}
	}
	return len(tokens)
}
