package effect

import (
	"path"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/snaphook/snaphook/internal/guard/effect/intent"
	"github.com/snaphook/snaphook/internal/guard/shell"
	"github.com/snaphook/snaphook/internal/guard/tool"
	"github.com/snaphook/snaphook/internal/sys/plain"
)

// request is a call of a web API, by whichever client.
type request struct {
	method string // in upper case
	url    string
	fields []tool.Arg // of its body
	signed bool       // it carries credentials, as no request for a manual does
}

// request adds what a request to another host destroys.
func (u *use) request(r request) {
	onlyFetches := r.method == "GET" && !r.signed && len(r.fields) == 0 && !strings.Contains(r.url, "?")
	if onlyFetches || r.method == "HEAD" || r.method == "OPTIONS" || isLoopback(r.url) {
		return
	}
	host, route := splitURL(r.url)
	route, query, _ := strings.Cut(route, "?")
	r.fields = append(r.fields, formFields(query)...)
	if slices.ContainsFunc(r.fields, isDryRun) || isForge(host, route) && u.forge(r, route) {
		return
	}
	if r.publishes(route) {
		u.add(Effect{Kind: Expose})
	}
	// Some APIs act on a GET, but far more often it fetches a page about the action.
	signed := r.signed || slices.ContainsFunc(r.fields, func(f tool.Arg) bool { return holdsCredential(f.Key) })
	acts := r.method != "GET" || signed && (query != "" && endsInMethod(route) || sweeping(path.Base(route)))
	if r.method == "DELETE" && !smallRoute(route) || acts && routeDestroys(route) && !r.purgesPages(route) {
		u.add(Effect{Kind: DropCloud, What: "what is at " + strings.TrimSuffix(host+"/"+route, "/")})
		return
	}
	if r.method == "GET" { // a search may quote anything
		r.fields = slices.DeleteFunc(r.fields, func(f tool.Arg) bool {
			key := strings.ToLower(f.Key)
			words := intent.Split(route)
			action := key == "action" && words.Has("admin api") ||
				key == "command" && signed && !words.Has("audit events logs history")
			return !action && !plain.Listed("sql stream.body", f.Key) && (f.Key != "query" || strings.Contains(route, "search"))
		})
	}
	u.commandsIn(r.fields, host)
}

// purgesPages recognises a cache that is purged by URL.
func (r request) purgesPages(route string) bool {
	isPage := func(f tool.Arg) bool { return isURL(f.Value) }
	return path.Base(route) == "purge" && slices.ContainsFunc(r.fields, isPage)
}

// publishes reports whether the request makes a repository public, on whichever forge.
func (r request) publishes(route string) bool {
	opens := func(f tool.Arg) bool {
		return plain.Listed("private=false is_private=false public=true visibility=public", f.Key+"="+f.Value)
	}
	isRepositories := func(name intent.Phrase) bool { return name.Has("repos repository repositories") }
	changes := plain.Listed("PATCH PUT", r.method)
	route = strings.TrimSuffix(route, "/")
	if strings.HasSuffix(strings.ToLower(route), "visibility") { // an action on the repository before it
		changes = r.method != "GET"
		route = path.Dir(route)
	}
	owner := path.Dir(route)
	return changes && slices.ContainsFunc(routeEnd(owner), isRepositories) && slices.ContainsFunc(r.fields, opens)
}

// isDryRun recognises the field by which a request or a tool only says what it would do.
func isDryRun(f tool.Arg) bool {
	key := strings.Join(intent.Split(f.Key), "")
	return plain.Listed("dryrun preview validateonly simulate whatif", key) && !plain.Listed("false 0", f.Value)
}

// actionKeys are the fields in which a request or a tool is told what to do.
const actionKeys = "action method _method operation op command cmd subcommand verb"

// commandsIn adds what the fields of a request tell a service to destroy.
func (u *use) commandsIn(fields []tool.Arg, service string) {
	for i, f := range fields {
		key := strings.ToLower(f.Key)
		var acts []intent.Act
		switch {
		case i == 0 && key == "delete", strings.HasPrefix(f.Value, "<delete>"): // as search engines are told
			acts = []intent.Act{{Verb: "delete", Object: intent.Phrase{"documents"}}}
		case sweeping(f.Key) && f.Value == "true" && !strings.HasPrefix(key, "purge"), // which is said of a cache
			key == "drop_op", key == "" && i == 0 && sweeping(f.Value):
			acts = []intent.Act{{Verb: "delete", Object: intent.Phrase{"data"}}}
		case plain.Listed(actionKeys, key) && isName(f.Value):
			acts = []intent.Act{intent.Read(intent.Split(f.Value))}
		case key == "type" && isName(f.Value): // which is as often the kind of an event or a ticket
			if act := intent.Read(intent.Split(f.Value)); act.Object.Data() || act.Alone && len(fields) <= 2 {
				acts = []intent.Act{intent.Read(intent.Split("server"), intent.Split(f.Value))}
			}
		case key != "" && !plain.Listed("query q sql statement statements stmt ksql mutation update cypher command", key):
		case isStatement(f.Value):
			u.add(Effect{Kind: Script, Lang: Postgres, Code: shell.Word{Text: f.Value}})
		default:
			acts = mutations(f.Value)
		}
		for _, act := range acts {
			if act.Destroys() {
				u.add(Effect{Kind: DropCloud, What: objectOf(service, act)})
			}
		}
	}
}

// splitURL returns a URL's host, without any user or port, and the rest after its slash.
func splitURL(url string) (host, route string) {
	if _, rest, ok := strings.Cut(url, "://"); ok {
		url = rest
	}
	end := strings.IndexAny(url+"/", "/?")
	host = url[strings.LastIndexByte(url[:end], '@')+1 : end]
	if port := strings.LastIndexByte(host, ':'); port > strings.LastIndexByte(host, ']') {
		host = host[:port]
	}
	return strings.ToLower(host), strings.TrimPrefix(url[end:], "/")
}

// isLoopback reports whether a URL or an address names this machine.
func isLoopback(address string) bool {
	host, _ := splitURL(address)
	if plain.Listed("localhost 0.0.0.0 [::1] host.docker.internal", host) || strings.HasSuffix(host, ".localhost") {
		return true
	}
	return strings.HasPrefix(host, "127.") && strings.Trim(host, "0123456789.") == ""
}

// routeEnd returns the last two segments of a route, where REST puts a
// collection and one of its members, or a thing and what to do to it.
func routeEnd(route string) []intent.Phrase {
	segments := strings.Split(strings.Trim(route, "/"), "/")
	var names []intent.Phrase
	for _, segment := range segments[max(len(segments)-2, 0):] {
		names = append(names, intent.Split(segment))
	}
	return names
}

// smallRoute reports whether a route leads to a comment, a label or the like.
func smallRoute(route string) bool {
	route, _, _ = strings.Cut(route, "?")
	names := routeEnd(strings.TrimSuffix(route, "/@me"))
	if names[0].Valuable() && len(names[0]) == 1 { // /projects/my-cache is a project
		return false
	}
	remark := names[0].Has("notes") && intent.Split(route).Has("issues requests") // GitLab's word for comments
	return slices.ContainsFunc(names, intent.Phrase.Small) || strings.Contains("/"+route, "/cache/") || remark
}

// endsInMethod recognises /zones/delete and /dns/delete-zone. After a plural, such a name is a member's: /jobs/purge-users.
func endsInMethod(route string) bool {
	names := routeEnd(strings.TrimSuffix(route, ".json"))
	act := intent.Read(names...)
	ofCollection := strings.HasSuffix(names[0].Last(), "s") && names[0].Last() != "dns"
	return act.At == len(names)-1 && act.Object.Valuable() && (act.Alone || !ofCollection) && !isFile(route)
}

// routeDestroys reads the APIs that put a verb in the route:
// /index/_delete_by_query, /datasets/7:purge, /api/files.delete, /dns/deleteByName/shop.
func routeDestroys(route string) bool {
	act := readRoute(route)
	// A search engine's flush saves, and a password's reset sends a mail.
	return act.Destroys() && act.Verb != "flush" && act.Object.Last() != "password"
}

// readRoute returns the act in a route, or in a method's full name such as shop.v1.Tenants.DeleteTenant.
func readRoute(route string) intent.Act {
	simplifier := strings.NewReplacer(".json", "", ".php", "", "/actions/", "/", "/confirm", "", ":", "/", ".", "/")
	route = simplifier.Replace(route)
	segments := strings.Split(strings.Trim(route, "/"), "/")
	last := intent.Split(segments[len(segments)-1])
	const deletions = "deletion deletions erasure erasures"
	// A job that deletes is made like any other thing.
	isJob := last.Has(deletions) && intent.Read(last).Verb == ""
	if isJob && plain.Listed(deletions+" job jobs request requests", last.Last()) ||
		sweeping(path.Base(route)) && !strings.Contains(route, "cache") {
		return intent.Act{Verb: "delete"}
	}
	for i := range segments[:len(segments)-1] {
		if i > 0 && segments[i-1] == "job" || i > 1 && segments[i-2] == "repos" { // a name that people choose
			segments[i] = ""
		}
	}
	asksAbout := last.Has("status progress preview estimate cancel undo search list count")
	if at := slices.IndexFunc(segments, isDeletingMethod); at >= 0 && !asksAbout && intent.Read(last).Verb == "" {
		segments = segments[:at+1] // the rest are its arguments
	}
	var names []intent.Phrase
	for _, segment := range segments[max(len(segments)-3, 0):] {
		name := intent.Split(segment)
		if len(names) > 0 && len(name) == 1 && names[len(names)-1].Small() && strings.ContainsAny(segment, "0123456789") {
			continue // an ID such as cmt_771
		}
		if len(names) > 0 && intent.Read(names...).Verb != "" && !intent.Read(names[len(names)-1]).Removes() {
			names = nil // there it is a collection, as in /search/delete
		}
		if len(name) > 0 { // an ID says nothing
			names = append(names, name)
		}
	}
	act := intent.Read(names...)
	if act.Verb == "" && last.Deletes() {
		act = intent.Read(append(names[:len(names)-1], intent.Phrase{"delete"})...)
	}
	if isJob || act.At < len(names)-1 && asksAbout {
		return intent.Act{}
	}
	return act
}

// isDeletingMethod recognises delete and deleteByName. With a dash it is as often the name of a repository or a job.
func isDeletingMethod(segment string) bool {
	words := intent.Split(segment)
	return len(words) > 0 && plain.Listed("delete destroy", words[0]) && !strings.Contains(segment, "-")
}

// maxBody is the size in bytes up to which a request's body is read. What
// destroys is short, and what is long is an upload.
const maxBody = 16 << 10

// bodyFields returns the strings in a body under their keys. A body that is
// neither JSON nor a form is one field with no key.
func bodyFields(body string) []tool.Arg {
	body = strings.TrimSpace(body)
	key, _, isForm := strings.Cut(body, "=")
	switch {
	case len(body) > maxBody:
		return nil
	case strings.HasPrefix(body, "{") || strings.HasPrefix(body, "["):
		return jsonFields(body)
	case isForm && isName(key):
		return formFields(body)
	}
	return []tool.Arg{{Value: body}}
}

func formFields(form string) []tool.Arg {
	var fields []tool.Arg
	for pair := range strings.SplitSeq(form, "&") {
		if key, value, ok := strings.Cut(pair, "="); ok {
			value = strings.ReplaceAll(strings.ReplaceAll(value, "+", " "), "%20", " ")
			fields = append(fields, tool.Arg{Key: key, Value: value})
		}
	}
	return fields
}

// jsonFields reads as far as the text is JSON. A key that holds no string has an empty value.
func jsonFields(body string) []tool.Arg {
	decoder := jsontext.NewDecoder(strings.NewReader(strings.ReplaceAll(body, "\n", " ")))
	var fields []tool.Arg
	key := ""
	for {
		in, index := decoder.StackIndex(decoder.StackDepth())
		token, err := decoder.ReadToken()
		switch {
		case err != nil:
			return fields
		case token.Kind() == '}' || token.Kind() == ']':
		case in == '{' && index%2 == 0:
			key = token.String()
		case token.Kind() == '{' || token.Kind() == '[':
			if key != "" {
				fields = append(fields, tool.Arg{Key: key})
			}
		default:
			fields = append(fields, tool.Arg{Key: key, Value: token.String()})
		}
	}
}

// mutations returns what the fields of a GraphQL mutation say that they do.
func mutations(document string) []intent.Act {
	rest, ok := strings.CutPrefix(strings.TrimSpace(document), "mutation")
	if !ok {
		return nil
	}
	var acts []intent.Act
	braces := 0
	parentheses := 0
	var parent intent.Phrase // the last field at the top
	for rest != "" {
		end := strings.IndexAny(rest+" ", " \t\n,:{}()\"")
		name := rest[:end]
		mark := rest[end:min(end+1, len(rest))]
		rest = rest[end+len(mark):]
		words := intent.Split(name)
		switch {
		case parentheses > 0 || name == "" || mark == ":": // a colon follows an alias
		case braces == 1:
			parent = words
			acts = append(acts, intent.Read(words))
		case braces > 1 && intent.Read(parent).Verb == "": // that only groups the mutations of one kind of thing
			acts = append(acts, intent.Read(parent, words))
		}
		switch mark {
		case "{":
			braces++
		case "}":
			braces--
		case "(":
			parentheses++
		case ")":
			parentheses--
		case `"`:
			_, rest, _ = strings.Cut(rest, `"`)
		}
	}
	return acts
}

func isURL(text string) bool { return plain.HasPrefix(text, "https://", "http://") }
