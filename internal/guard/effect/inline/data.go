package inline

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/effect/intent"
	"github.com/snaphook/snaphook/internal/guard/effect/sql"
	"github.com/snaphook/snaphook/internal/guard/shell"
	"github.com/snaphook/snaphook/internal/sys/plain"
)

// Drivers, ORMs and the libraries of services are too many to list, but they
// agree on their words. So a method that no row knows is read by its name, and
// by the names that led to it.
const (
	// textWords are in the methods that take a statement only as text.
	textWords = "print log info debug warn error format parse parser transpile tokenize split lint explain " +
		"append push add write replace match test includes startswith assert expect equal"
	// filterWords narrow a chain of calls to some rows, as WHERE does.
	filterWords = "filter where get find first last exclude limit eq neq lt gt in match doc only create new cache"
	// stores are what no library of lists, trees or documents has a method to delete.
	stores = "database db dataset schema table tables collection collections bucket buckets index indices cluster " +
		"instance instances volume snapshot repo repository stack queue topic keyspace namespace secret objects " +
		"volumes versions claim"

	// clientWords are in the names by which code reaches a service.
	clientWords = "client api admin sdk boto stripe github gitlab octokit supabase firebase auth docker sidekiq celery " +
		"control dbi"

	// singleThings are deleted one at a time, as a row is with WHERE.
	singleThings = "row record document documents item node key file files object vector"

	maxTrail = 12
)

// data is what code does to databases and services.
type data struct {
	file       string // the database's, if it is one
	archive    string // the last that was opened
	statements []string
	losses     []string
}

// actions returns what was found, unless the code makes a database of its own to throw away.
func (d *data) actions(code string) []Action {
	if len(d.statements)+len(d.losses) == 0 {
		return nil
	}
	for sign := range strings.FieldsSeq(`:memory: "sqlite://" 'sqlite://' duckdb.connect() tempfile mock Mock`) {
		if strings.Contains(code, sign) {
			return nil
		}
	}
	var actions []Action
	if len(d.statements) > 0 { // together, as a table that they made may be dropped
		script := shell.Word{Text: strings.Join(d.statements, "\n;\n")}
		actions = append(actions, Action{Verb: Query, To: d.file, Code: script})
	}
	for _, loss := range d.losses {
		actions = append(actions, Action{Verb: Destroy, To: d.file, What: loss})
	}
	return actions
}

// method reads a call that no row knows. The last name of its trail is its own.
func (r *reader) method(trail []string, args []value) value {
	c := call{reader: r, args: args}
	own := trail[len(trail)-1]
	first := c.arg(0)
	switch {
	case first.kind == literal && plain.Listed(".db .sqlite .sqlite3 .duckdb", path.Ext(first.text)):
		r.data.file = strings.TrimPrefix(first.text, "sqlite:///")
	case own == "unpack_archive":
		c.unpack(first.outline(), args[min(1, len(args)):])
	case own == "extractall" && r.data.archive != "":
		c.unpack(r.data.archive, args)
	case own == "ZipFile", own == "open" && trail[0] == "tarfile":
		r.data.archive = first.outline()
	case own == "call_command" && first.kind == literal:
		r.add(Action{Verb: Exec, Args: []string{"django-admin", first.text}})
	case own == "call" && trail[0] == "Artisan" && first.kind == literal:
		r.add(Action{Verb: Exec, Args: []string{"artisan", first.text}})
	case own == "delete" && strings.HasPrefix(first.outline(), "http"):
		r.deleteURL(first)
	case own == "delete" && strings.HasPrefix(first.text, "/") && strings.Contains(r.source, "base_url"):
		_, base, _ := strings.Cut(r.source, "://")
		r.deleteURL(text(base[:strings.IndexAny(base+"'", `'"`)] + first.text))
	case own == "execute" && len(first.trail) == 2 && first.trail[1] == "delete": // SQLAlchemy's, with no where
		r.data.losses = append(r.data.losses, "every row that `"+strings.Join(first.trail, ".")+"` reaches")
	case own == "request" && strings.EqualFold(first.text, "DELETE"):
		r.deleteURL(c.arg(1))
	case plain.Listed("request Request axios", own):
		if method, _ := c.option("method"); strings.EqualFold(method.text, "DELETE") {
			r.deleteURL(first)
		}
	case r.keepStatements(own, first), plain.HasPrefix(own, "db", "exec", "query") && r.keepStatements(own, c.arg(1)):
	case c.destroys(trail) && !c.onlyPrinted():
		r.data.losses = append(r.data.losses, "what `"+strings.Join(trail, ".")+"` reaches")
	}
	return value{trail: trail}
}

// unpack lays a whole archive over a folder: the current one, unless some arguments name another.
func (c *call) unpack(archive string, args []value) {
	folder := "."
	if len(args) > 0 && plain.Listed("path extract_dir", cmp.Or(args[0].key, "path")) {
		folder = args[0].outline()
	}
	if _, some := c.option("members"); !some {
		c.add(Action{Verb: Exec, Args: []string{"tar", "-xf", archive, "-C", folder}})
	}
}

func (r *reader) deleteURL(url value) {
	if url.outline() != shell.Hole {
		r.add(Action{Verb: Exec, Args: []string{"curl", "-X", "DELETE", url.outline()}})
	}
}

// keepStatements notes the SQL that a method is given to run, and reports whether there is any.
func (r *reader) keepStatements(method string, argument value) bool {
	before := len(r.data.statements)
	for _, v := range append(slices.Clip(argument.items), argument) {
		if strings.Contains(v.outline(), " ") && sql.Starts(v.outline()) && !intent.Split(method).Has(textWords) {
			r.data.statements = append(r.data.statements, v.outline())
		}
	}
	return len(r.data.statements) > before
}

// onlyPrinted reports whether the query that a call builds is turned into text, and so never runs.
func (c *call) onlyPrinted() bool {
	return c.tok.is(".") && plain.Listed("toString toSQL toQuery to_sql compile sql", c.next.text)
}

// destroys reports whether a method drops a store, or empties one.
func (c *call) destroys(trail []string) bool {
	const verbs = "delete del rm destroy drop truncate flush remove purge terminate update sync synchronize " +
		"clear empty reset prune recreate obliterate drain wipe clean"
	method := intent.Split(trail[len(trail)-1])
	if !method.Has(verbs) {
		return false
	}
	if len(trail) == 1 { // SQLAlchemy's delete(Order), or the AWS SDK's DeleteBucketCommand
		ofModel := trail[0] == "delete" && c.lang == Python && len(c.args) == 1 && isModel(c.arg(0).text)
		return ofModel && c.unfiltered(nil) || method.Last() == "command" && dropsStore(method, true)
	}
	receiver := intent.Split(strings.Join(trail[:len(trail)-1], " "))
	model := isModel(trail[0]) || (receiver.Has("models") || c.next.is("execute")) && isModel(trail[len(trail)-2])
	service := receiver.Has(clientWords) && !receiver.Has("test cache")
	switch strings.TrimPrefix(strings.TrimPrefix(method.String(), "force "), "native ") {
	case "flush all", "flush db", "drop all", "drop all tables", "drop if exists", "recursive delete", "obliterate",
		"delete prefix":
		return !receiver.Has("cache")
	case "sync", "synchronize":
		force, _ := c.option("force")
		return force.text == "true" || method[0] == "synchronize" && c.arg(0).text == "true"
	case "delete all", "destroy all", "update all", "delete all documents":
		return c.unfiltered(receiver)
	case "delete many", "delete from":
		return c.unfiltered(receiver) && (c.selectsAll() || len(c.args) == 0 || method.Has("from"))
	case "delete by query":
		return strings.Contains(c.source, "match_all")
	case "clean", "clean with":
		return receiver.Has("database")
	case "clear", "drain", "purge", "reset", "prune", "empty": // as lists, maps and Python's own queues have too
		kept := receiver.Has("repository sidekiq celery control volumes chromadb") || c.lang == Node && receiver.Has("queue")
		ofLibrary := c.lang == Ruby && len(trail) == 2 && model && method.String() == "purge"
		return (kept || ofLibrary) && !receiver.Has("cache")
	case "drop", "truncate":
		ofFrame := slices.ContainsFunc(c.args, func(v value) bool { // a data frame's makes a copy with less in it
			return v.kind == list || plain.Listed("columns labels index axis", v.key)
		})
		whole := len(c.args) == 0 && (model || service || receiver.Has(stores+" knex mongo")) && !receiver.Has("first last sum")
		return whole || receiver.Has("table connection") && !ofFrame
	case "rm":
		return c.recursive() && receiver.Has("system filesystem fs") && c.lang == Python
	case "delete", "del", "destroy", "remove":
		named := method[0] == "destroy" && receiver.Last() == "db" && c.arg(0).kind == literal
		rented := receiver.Valuable() || receiver.Has("servers droplets instances volumes clusters") && !receiver.Small()
		if named || service && rented && !receiver.Has(singleThings) || c.recursive() && c.lang == Python {
			return true
		}
		closes := receiver.String() == "knex" && method[0] == "destroy"
		return !closes && c.unfiltered(receiver) && c.deletesAll(receiver, model)
	}
	return dropsStore(method, service)
}

func (c *call) recursive() bool {
	v, ok := c.option("recursive")
	return ok && !strings.EqualFold(v.text, "false")
}

func isModel(name string) bool { return name != "" && 'A' <= name[0] && name[0] <= 'Z' }

// dropsStore reads a method that names what it destroys. That of a service may name more than a store.
func dropsStore(method intent.Phrase, service bool) bool {
	act := intent.Read(method)
	service = service || act.Verb == "remove" && act.Object.Has("bucket database")
	if method.String() == "drop index" || plain.Listed("remove reset", act.Verb) && !service {
		return false
	}
	kept := service && act.Object.Valuable() && !act.Object.Has(singleThings)
	return act.Destroys() && (kept || plain.Listed(stores, act.Object.Last()))
}

// deletesAll reads a bare delete, which is as often that of a map or a socket.
func (c *call) deletesAll(receiver intent.Phrase, model bool) bool {
	positional := slices.ContainsFunc(c.args, func(v value) bool {
		return v.key == "" && (v.kind != list || len(v.items) > 0 && v.items[0].key == "")
	})
	_, someIDs := c.option("ids id where filter")
	switch {
	case c.selectsAll():
		return true
	case positional && c.lang == Python: // whose maps have no such method
		return plain.Listed("collections indices buckets tables", receiver.Last())
	case positional: // Drizzle's db.delete(users)
		return c.lang == Node && receiver.Last() == "db" && c.arg(0).kind != literal
	case c.next.is("neq"): // how Supabase, which demands a filter, is told to delete every row
		return true
	case len(c.args) == 0 && c.lang != Python && (receiver.String() == "db" || receiver.Has("sequel")): // after its table
		return !strings.Contains(c.source, "db.destroy(") // which closes the connections
	case len(c.args) == 0 && (receiver.Has("all query knex table") || model && c.next.is("execute")):
		return !receiver.Has("selector")
	}
	return !someIDs && plain.Listed(stores, receiver.Last()) && !plain.Listed("db instance", receiver.Last())
}

// selectsAll recognises the filters that every row passes, such as {} and {where: {}}.
func (c *call) selectsAll() bool {
	if flag, ok := c.option("truncate delete_all deleteAll"); ok {
		return strings.EqualFold(flag.text, "true")
	}
	if c.arg(0).text == "*:*" { // Lucene's
		return true
	}
	filter, ok := c.option("where")
	if !ok {
		filter = c.arg(0)
	}
	if !ok && isModel(filter.text) && len(c.args) == 2 { // delete(Order, {})
		filter = c.arg(1)
	}
	return filter.kind == list && len(filter.items) == 0
}

// unfiltered reports whether nothing narrows a chain, before this call or after it.
func (c *call) unfiltered(receiver intent.Phrase) bool {
	if c.tok.is("\n") && c.next.is(".") {
		c.advance()
	}
	narrowedAfter := c.tok.is(".") && intent.Split(c.next.text).Has(filterWords) && c.next.text != "neq"
	receiver = receiver[max(slices.Index(receiver, "objects"), 0):] // what comes before only finds the model
	receiver = slices.DeleteFunc(slices.Clone(receiver), func(word string) bool {
		return word == "in" && receiver.Has("batches") || word == "get" && receiver.Valuable()
	})
	return !receiver.Has(filterWords) && !narrowedAfter
}

// eachRow reads Ruby's .each { |row| … } and .each(&:destroy) on a model's rows.
func (r *reader) eachRow(names []string) value {
	r.advance()
	r.advance()
	if !isModel(names[0]) {
		return value{}
	}
	return r.loop(value{trail: append(slices.Clip(names), "all")})
}

// storedCredential recognises the names by which code gets a credential from where
// it is kept. A mere variable called token may be anything.
func storedCredential(names []string) bool {
	if len(names) < 2 {
		return false
	}
	last := intent.Split(names[len(names)-1])
	owner := intent.Split(strings.Join(names[:len(names)-1], " "))
	fetched := last.Has("get read") && owner.Has(clientWords+" keyring")
	return last.Credential() && (fetched || owner.Has("settings credentials secrets application"))
}
