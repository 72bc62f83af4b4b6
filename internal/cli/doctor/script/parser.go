package script

import (
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"
)

// Parser parses each shell text once, however many hooks and checks ask for it.
// The zero Parser is ready, and may be used concurrently.
type Parser struct {
	mu     sync.Mutex
	bash   *syntax.Parser
	parsed map[string]parsed
}

type parsed struct {
	file *syntax.File
	err  error
}

// Parse parses text as bash. Callers share the tree, and must not change it.
func (p *Parser) Parse(text string) (*syntax.File, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.bash == nil {
		p.bash = syntax.NewParser()
		p.parsed = map[string]parsed{}
	}
	result, known := p.parsed[text]
	if !known {
		result.file, result.err = p.bash.Parse(strings.NewReader(text), "")
		p.parsed[text] = result
	}
	return result.file, result.err
}
