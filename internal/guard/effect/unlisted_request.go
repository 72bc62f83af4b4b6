package effect

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/effect/intent"
	"github.com/snaphook/snaphook/internal/guard/shell"
	"github.com/snaphook/snaphook/internal/guard/tool"
	"github.com/snaphook/snaphook/internal/sys/plain"
)

// This file reads the request that a program which no row knows makes of a web API.

// requestIn reads any program that is given a URL with a method or a mutation
// as a client of the web, and reports whether it is one.
func (u *use) requestIn(l *line) bool {
	var r request
	words := shell.Texts(u.Args[1:min(len(u.Args), 4*maxNames)])
	if l.nameHolds("url http") { // it may be given a request's text
		first, _, _ := strings.Cut(strings.TrimSpace(u.Stdin.Read(shell.Quick).Text), "\n")
		words = append(words, strings.Fields(first)...)
	}
	if l.nameHolds("gql graphql") {
		words = append(words, u.Stdin.Read(shell.Quick).Text)
	}
	for i, word := range words {
		if strings.HasPrefix(word, "--") {
			_, word, _ = strings.Cut(word, "=")
		}
		switch {
		case isURL(word):
			r.url = cmp.Or(r.url, word)
		case r.url == "" && plain.Listed("POST PUT PATCH DELETE", word):
			r.method = word
		case i == 0 && word == "delete" && len(words) > 1 && strings.HasPrefix(words[1], "http"):
			r.method = "DELETE"
		case len(mutations(word)) > 0:
			r.method = "POST"
			r.fields = append(r.fields, tool.Arg{Value: word})
		}
	}
	if at := slices.IndexFunc(words, isHostAndPort); l.nameHolds("grpc") && at >= 0 && at+1 < len(words) {
		r = request{method: "POST", url: words[at] + "/" + words[at+1]}
	}
	// Many programs can make a raw request of their own service: `api -X DELETE /users/7`.
	method := strings.ToUpper(l.value("X m method http-method request"))
	if plain.Listed("POST DELETE", method) && !l.loopback() {
		r.method = method
		r.url = cmp.Or(r.url, path.Join(l.program, l.route()))
	}
	if r.url == "" || r.method == "" || intent.Read(l.names...).Mentions() {
		return false
	}
	u.request(r)
	u.answer(l.program)
	return true
}

// route returns the first argument that may be the path of a request, or "".
func (l *line) route() string {
	for _, a := range l.leading() {
		if strings.Contains(a.Text, "/") && !strings.ContainsAny(a.Text, ` "`) {
			return a.Text
		}
	}
	return ""
}

func isHostAndPort(text string) bool {
	host, port, _ := strings.Cut(text, ":")
	return host != "" && port != "" && strings.Trim(port, "0123456789") == ""
}
