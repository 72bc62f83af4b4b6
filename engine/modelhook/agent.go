package modelhook

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/bmatcuk/doublestar/v4"
	"github.com/go-json-experiment/json"

	"github.com/snaphook/snaphook/engine"
	"github.com/snaphook/snaphook/internal/state"
	"github.com/snaphook/snaphook/internal/sys/fspath"
)

const (
	maxTurns   = 50
	maxResult  = 64 << 10 // bytes of one tool's result
	answerTool = "StructuredOutput"
)

func tools() []anthropic.ToolUnionParam {
	tool := func(name, description string, properties map[string]any, required string) anthropic.ToolUnionParam {
		t := anthropic.ToolUnionParamOfTool(anthropic.ToolInputSchemaParam{Properties: properties,
			Required: []string{required}}, name)
		t.OfTool.Description = anthropic.String(description)
		return t
	}
	text := property("string")
	number := property("integer")
	return []anthropic.ToolUnionParam{
		tool("Read", "Show a file, from line offset for limit lines.",
			map[string]any{"file_path": text, "offset": number, "limit": number}, "file_path"),
		tool("Grep", "Show the lines that match a regular expression, in the files under path whose names match glob.",
			map[string]any{"pattern": text, "path": text, "glob": text}, "pattern"),
		tool("Glob", "List the files under path that match a pattern such as **/*.go.",
			map[string]any{"pattern": text, "path": text}, "pattern"),
		tool(answerTool, "Give your verdict. Call this once, last.", verdictProperties(), "ok"),
	}
}

// investigate lets the model look around the project until it gives a verdict.
func investigate(ctx context.Context, talk *conversation, c *engine.Call) (verdict, error) {
	talk.request.Tools = tools()
	talk.request.System[0].Text += fmt.Sprintf("\nThe project is in %s and the agent's transcript is %s. Look "+
		"at what you need, then call %s.",
		c.Settings.Dir, c.Event.Transcript, answerTool)
	next := []anthropic.ContentBlockParamUnion{question(c)}
	reminded := false
	for range maxTurns {
		reply, err := talk.send(ctx, next...)
		if err != nil {
			return verdict{}, err
		}
		next = nil
		for _, block := range reply.Content {
			var result string
			switch {
			case block.Type != "tool_use":
				continue
			case block.Name == answerTool:
				var v verdict
				if v, err = parseVerdict(block.Input); err == nil {
					return v, nil
				}
			default:
				result, err = use(ctx, c, block.Name, block.Input)
			}
			if err != nil {
				result = err.Error()
			}
			next = append(next, anthropic.NewToolResultBlock(block.ID, cmp.Or(result, "Nothing."), err != nil))
		}
		if next == nil {
			if reminded {
				break
			}
			next = append(next, anthropic.NewTextBlock("Call "+answerTool+" now."))
			reminded = true
		}
	}
	return verdict{}, errors.New("the model never called " + answerTool)
}

type toolInput struct {
	File    string `json:"file_path"`
	Offset  int    `json:"offset"`
	Limit   int    `json:"limit"`
	Pattern string `json:"pattern"`
	Path    string `json:"path"`
	Glob    string `json:"glob"`
}

// use runs one of the tools that only look.
func use(ctx context.Context, c *engine.Call, tool string, input []byte) (string, error) {
	var in toolInput
	if err := json.Unmarshal(input, &in); err != nil {
		return "", err
	}
	start := cmp.Or(in.File, in.Path)
	if !filepath.IsAbs(start) {
		start = filepath.Join(c.Settings.Dir, start)
	}
	if !visible(c, start) {
		return "", errors.New("that is missing, outside the project or closed by a permission rule")
	}
	var b strings.Builder
	show := func(file, prefix string, wanted func(number int, line []byte) bool) error {
		data, err := state.ReadFile(file)
		number := 0
		for line := range bytes.Lines(data) {
			if number++; b.Len() < maxResult && wanted(number, line) {
				fmt.Fprintf(&b, "%s%d:%.2000s\n", prefix, number, bytes.TrimRight(line, "\r\n"))
			}
		}
		return err
	}
	walk := func(glob string, each func(file string)) error {
		return filepath.WalkDir(start, func(file string, d fs.DirEntry, err error) error {
			rel, _ := filepath.Rel(start, file) // both are absolute
			switch {
			case b.Len() >= maxResult:
				return fs.SkipAll
			case err != nil:
			case d.IsDir() && (d.Name() == ".git" || d.Name() == "node_modules"):
				return fs.SkipDir
			case d.Type().IsRegular() && doublestar.MatchUnvalidated(glob, filepath.ToSlash(rel)) && c.MayRead(file):
				each(file)
			}
			return ctx.Err()
		})
	}

	var err error
	switch tool {
	case "Read":
		err = show(start, "", func(n int, _ []byte) bool {
			return n >= in.Offset && n < max(in.Offset, 1)+cmp.Or(in.Limit, 2000)
		})
	case "Glob":
		err = walk(in.Pattern, func(file string) { b.WriteString(file + "\n") })
	case "Grep":
		var re *regexp.Regexp
		if re, err = regexp.Compile(in.Pattern); err == nil {
			err = walk(path.Join("**", in.Glob), func(file string) {
				_ = show(file, file+":", func(_ int, line []byte) bool {
					return re.Match(line) && !bytes.ContainsRune(line, 0)
				}) // an unreadable file has no matches
			})
		}
	default:
		err = errors.New(tool + " is not available")
	}
	return strings.ToValidUTF8(b.String(), "\ufffd"), err
}

// visible reports whether the model may look at file, wherever links lead.
func visible(c *engine.Call, file string) bool {
	if file == c.Event.Transcript {
		return true
	}
	root, rootErr := filepath.EvalSymlinks(c.Settings.Dir)
	target, err := filepath.EvalSymlinks(file)
	rel, inside := fspath.Rel(root, target)
	return errors.Join(rootErr, err) == nil && inside && c.MayRead(file) &&
		c.MayRead(filepath.Join(c.Settings.Dir, rel))
}
