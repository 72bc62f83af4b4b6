package effect

import (
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/shell"
	"github.com/snaphook/snaphook/internal/guard/tool"
	"github.com/snaphook/snaphook/internal/sys/plain"
)

// MCP declares nothing of what a tool does, so it is told from the words in
// the names of the server, the tool and the arguments.
const (
	databaseWords = "sql db database postgres postgresql pg psql mysql mariadb sqlite mssql oracle duckdb supabase neon planetscale turso " +
		"cockroachdb bigquery snowflake redshift clickhouse dbhub prisma mongo mongodb redis warehouse migration"
	// remoteWords name the services whose paths are not this machine's.
	remoteWords = "github gitlab gitea bitbucket drive gdrive dropbox box onedrive sharepoint notion confluence aws gcs azure vault http api ssh docker kubernetes"
	remoteKeys  = "owner repo repository bucket host url method"
	pathKeys    = "path paths file files filename filenames filepath dir directory folder uri source src from destination dest dst target to"
)

// phrase is the words of a name.
type phrase []string

func (p phrase) has(words string) bool {
	return slices.ContainsFunc(p, func(word string) bool { return plain.Listed(words, word) })
}

func ofMCP(call tool.Call) []Effect {
	serverName, toolName, ok := strings.Cut(strings.TrimPrefix(call.Name, "mcp__"), "__")
	if !ok {
		toolName = serverName
	}
	server, verb := phrase(nameParts(serverName)), phrase(nameParts(toolName))
	var u use
	u.mcpCode(server, verb, call.Args)
	remote := server.has(remoteWords) || slices.ContainsFunc(call.Args, func(a tool.Arg) bool { return plain.Listed(remoteKeys, a.Key) })
	if !remote || verb.has("upload attach") {
		u.mcpFiles(verb, call.Args)
	}
	return u.effects
}

// mcpCode finds the statements and the commands that a tool would run.
func (u *use) mcpCode(server, verb phrase, args []tool.Arg) {
	if verb.has("search docs explain analyze lint format validate parse generate list describe save") {
		return
	}
	all := slices.Concat(server, verb)
	database, runs := all.has(databaseWords), verb.has("query execute exec run")
	lang := Postgres
	switch {
	case all.has("mysql mariadb planetscale"):
		lang = MySQL
	case all.has("mongo mongodb"):
		lang = Mongo
	case all.has("redis"):
		lang = Redis
	}
	if database && (verb.has("drop truncate flushall flushdb") || verb.has("delete reset") && verb.has("table database collection project")) && !verb.has("index view") {
		u.add(Effect{Kind: DropData, What: "data in a database"})
	}
	for _, a := range args {
		key, code := phrase(nameParts(a.Key)), shell.Word{Text: a.Value}
		switch {
		case code.Text == "":
		case key.has("sql"), key.has("query queries statement statements") && (database || runs && len(verb) <= 2), key.has("command") && database:
			u.add(Effect{Kind: Script, Lang: lang, Code: code})
		case plain.Listed("command cmd", a.Key) && all.has("shell bash terminal process command commander"):
			u.add(Effect{Kind: Script, Flags: when(server.has(remoteWords), Remote), Lang: Shell, Code: code})
		}
	}
}

// mcpFiles finds what a tool would do to the paths among its arguments.
func (u *use) mcpFiles(verb phrase, args []tool.Arg) {
	var paths, targets []shell.Word
	moves := verb.has("move rename copy mv cp")
	for _, a := range args {
		key := phrase(nameParts(a.Key))
		name := shell.Word{Text: strings.TrimPrefix(a.Value, "file://")}
		switch {
		case len(key) == 0 || !key[len(key)-1:].has(pathKeys) || key.has("name project repo working root"):
		case name.Text == "" || strings.Contains(name.Text, "://") || strings.Contains(name.Text, "\n"):
		case moves && key.has("destination dest dst target to new"):
			targets = append(targets, name)
		case moves || len(key) > 1 || !key.has("source src from target to"):
			paths = append(paths, name)
		}
	}
	switch {
	case len(paths) == 0, verb.has("list tree info stat stats metadata exists search find size overview diagnostics"):
	case moves && len(targets) == 1:
		kind := Move
		if verb.has("copy cp") {
			kind = Copy
		}
		for _, from := range paths {
			u.add(Effect{Kind: kind, Flags: Recursive, Path: from, To: targets[0]})
		}
	case verb.has("delete remove rm unlink trash") && (len(verb) == 1 || verb.has("file files directory dir folder path paths")) && !verb.has("from in lines"):
		u.each(Delete, Recursive, paths)
	case verb.has("create make mkdir") && verb.has("directory dir folder mkdir"):
		u.each(Mkdir, 0, paths)
	case verb.has("write create edit update append replace insert patch save put modify delete remove"):
		u.each(Edit, 0, paths)
	case verb.has("upload attach send"):
		u.send(paths, Effect{})
	case verb.has("read view cat head tail") || verb.has("get open show") && verb.has("file files text content contents"):
		u.each(Show, 0, paths)
	default:
		u.add(Effect{Kind: Opaque})
	}
}
