package powershell

import (
	"encoding/base64"
	"path"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/shell"
)

// method evaluates a call into .NET.
func (e *evaluator) method(n *node) values {
	of := e.eval(n.kids[0])
	name := n.text
	if n.kids[0].op == opType {
		name = strings.TrimPrefix(n.kids[0].text, "io.") + "." + name
	}
	args := make([]values, max(len(n.kids)-1, 3))
	for i, kid := range n.kids[1:] {
		args[i] = e.eval(kid)
	}
	switch name {
	case "file.delete", "directory.delete":
		e.posix("rm"+option(args[1].truth() != shell.Failure, " -r"), e.paths(args[0], false)...)
	case "delete":
		if len(of) > 0 && of[0].isFile {
			e.posix("rm"+option(args[0].truth() != shell.Failure, " -r"), e.paths(of, false)...)
		}
	case "file.copy", "file.move", "directory.move":
		program := choose(name == "file.copy", "cp", "mv") + option(args[2].truth() == shell.Failure, " -n")
		e.posix(program, e.paths(slices.Concat(args[0], args[1]), false)...)
	case "file.writealltext", "file.writealllines", "file.writeallbytes", "file.appendalltext", "file.appendalllines":
		e.write(e.paths(args[0], false), args[1], strings.Contains(name, "append"))
	case "file.readalltext", "file.readalllines", "file.readlines", "file.readallbytes":
		return e.content(e.paths(args[0], false))
	case "downloadstring", "downloaddata", "downloadfile":
		return (&use{evaluator: e, bound: bound{"uri": args[0], "outfile": args[1]}}).request()
	case "path.combine":
		return values{{Word: slices.Concat(args...).word("/")}}
	case "path.gettemppath":
		return values{{Word: e.getenv("temp")}}
	case "guid.newguid", "path.getrandomfilename":
		return text(randomName)
	case "path.gettempfilename":
		return output(e.run(shell.Stream{}, shell.Words("mktemp")...))
	case "environment.getenvironmentvariable":
		return values{{Word: e.getenv(args[0].word("").Text)}}
	case "environment.setenvironmentvariable", "add":
		return nil
	case "environment.getfolderpath":
		folder := strings.TrimPrefix(strings.TrimPrefix(args[0].word("").Text, "UserProfile"), "My")
		return text(path.Join(e.getenv("home").Text, folder))
	case "scriptblock.create":
		return e.eval(e.compile(args[0].word("\n")))
	case "convert.frombase64string":
		w := args[0].word("")
		w.Decoded = true
		decoded, err := base64.StdEncoding.DecodeString(w.Text)
		if err != nil {
			decoded = []byte(shell.Hole)
		}
		return values{{Word: w.With(strings.ReplaceAll(string(decoded), "\x00", ""))}} // UTF-8, or ASCII as UTF-16
	case "getstring", "path.getfullpath":
		return args[0]
	case "tostring", "trim", "trimend":
		return of
	case "split":
		return split(of, args[0])
	case "foreach":
		return e.forEach(of, args[0])
	case "contains", "startswith", "endswith", "indexof":
		return text(shell.Hole)
	default:
		return slices.Concat(of, slices.Concat(args...)).unknown()
	}
	return nil
}
