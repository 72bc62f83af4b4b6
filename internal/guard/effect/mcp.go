package effect

import (
	"path"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/effect/intent"
	"github.com/snaphook/snaphook/internal/guard/shell"
	"github.com/snaphook/snaphook/internal/guard/tool"
	"github.com/snaphook/snaphook/internal/sys/plain"
)

// MCP declares nothing of what a tool does, so it is told from the words in
// the names of the server, the tool and the arguments.
const (
	databaseWords = "sql db database postgres postgresql pg psql mysql mariadb sqlite mssql oracle duckdb " +
		"supabase neon planetscale turso cockroachdb bigquery snowflake redshift clickhouse dbhub prisma " +
		"mongo mongodb redis cypher warehouse migration"
	// remoteWords name the services whose paths are not this machine's.
	remoteWords = "github gitlab gitea bitbucket drive gdrive dropbox box onedrive sharepoint notion " +
		"confluence aws gcs azure vault http api ssh docker kubernetes k webdav nextcloud owncloud ftp sftp minio " +
		"storage cloud asset assets cdn cms"
	remoteKeys = "owner repo repository bucket host url method"
	// canvasWords name the browsers and editors, in which what is deleted is on a screen and can be undone.
	canvasWords  = browserWords + " figma blender unity excalidraw serena ide jetbrains mobile appium"
	browserWords = "playwright puppeteer browser chrome devtools selenium"
	// lookingWords are in the names of tools that change nothing.
	lookingWords = "get list read view show search find fetch query lookup resolve describe explain inspect " +
		"status diff log info stat tree metadata exists overview diagnostics docs thinking sequentialthinking"
	pathKeys = "path paths file files filename filenames filepath dir directory folder uri source src from " +
		"destination dest dst target to"
)

func ofMCP(call tool.Call) []Effect {
	serverName, toolName, ok := strings.Cut(strings.TrimPrefix(call.Name, "mcp__"), "__")
	if !ok {
		toolName = serverName
	}
	t := mcpTool{server: intent.Split(serverName), name: intent.Split(toolName), args: call.Args}
	var u use
	u.mcpCode(t)
	remote := t.server.Has(remoteWords) || t.value(remoteKeys) != ""
	if !remote || t.name.Has("upload attach") {
		u.mcpFiles(t.name, call.Args)
	}
	// A tool whose code or files are known is judged by those.
	if !slices.ContainsFunc(u.effects, func(e Effect) bool { return e.Kind != Opaque }) {
		u.mcpAct(t, serverName)
	}
	elsewhere := remote || t.server.Has(browserWords) || t.server.Has(databaseWords)
	if len(u.effects) == 0 && !elsewhere && !t.name.Has(lookingWords) {
		u.add(Effect{Kind: Opaque}) // a server on this machine is a program like any other
	}
	return u.effects
}

// mcpTool is one call of an MCP tool.
type mcpTool struct {
	server, name intent.Phrase
	args         []tool.Arg
}

// value returns the first argument under one of the keys.
func (t mcpTool) value(keys string) string {
	for _, a := range t.args {
		if plain.Listed(keys, a.Key) {
			return a.Value
		}
	}
	return ""
}

// picksOtherToken recognises a token that is looked up by name where no secrets are kept, as a colour or a coin is.
func (t mcpTool) picksOtherToken(act intent.Act) bool {
	picked := t.value("name id symbol address") != "" && !t.server.Has("vault secret secrets auth oauth")
	return picked && act.Shows() && act.Object.String() == "token"
}

// kind returns what the arguments say that a tool acts on: a type, or a remark that is picked by its ID.
func (t mcpTool) kind() intent.Phrase {
	for _, a := range t.args {
		key := intent.Split(a.Key)
		switch {
		case key.Last() == "id" && key.Has("comment label tag reaction draft"):
			return key[:len(key)-1]
		case plain.Listed("type kind resource entity", key.Last()), a.Key == "target" && intent.Split(a.Value).Known():
			return intent.Split(a.Value)
		}
	}
	return nil
}

// choice returns the words of the argument that chooses among a tool's actions. It
// may be a plain action, the name of another tool, or what the caller confirms.
func (t mcpTool) choice() intent.Phrase {
	for _, a := range t.args {
		key := intent.Split(a.Key)
		switch {
		case key.Has("confirm") && a.Value == "true" && len(key) > 1:
			return key[1:]
		case key.Has(actionKeys+" tool") && (!key.Has("id") || key.Has("api")) && len(a.Value) < maxName:
			return intent.Split(a.Value)
		case key.Has("mode confirm confirmation") && intent.Read(intent.Split(a.Value)).Plain():
			return intent.Split(a.Value)
		}
	}
	return nil
}

// commandLine returns the words of a tool that stands for a program: its
// arguments as a list, or the options that make git and docker destroy.
func (t mcpTool) commandLine() []string {
	const programs = "kubectl helm gcloud aws az gh terraform docker git"
	all := slices.Concat(t.name, t.server)
	at := slices.IndexFunc(all, func(word string) bool { return plain.Listed(programs, word) })
	var list, options []string
	for _, a := range t.args {
		switch {
		case plain.Listed("args argv arguments command", a.Key):
			list = append(list, a.Value)
		case a.Value == "true" && plain.Listed("force hard volumes", a.Key):
			options = append(options, "--"+a.Key)
		case a.Key == "mode" && a.Value == "hard":
			options = append(options, "--hard")
		}
	}
	switch {
	case len(list) > 1 && at >= 0 && list[0] != all[at] && !t.name.Has("exec"):
		return append([]string{all[at]}, list...)
	case len(list) > 1 && t.name.Has("exec execute run"):
		return list
	case at >= 0 && len(options) > 0 && plain.Listed("push reset clean down", t.name.Last()):
		verb := slices.DeleteFunc(slices.Clone(t.name), func(word string) bool { return word == all[at] })
		return slices.Concat([]string{all[at]}, verb, options)
	}
	return nil
}

// mcpAct reads the verb and its object, in the tool's name or in an argument
// that chooses among the tool's actions.
func (u *use) mcpAct(t mcpTool, server string) {
	if slices.ContainsFunc(t.args, isDryRun) {
		return
	}
	if url := t.value("url uri endpoint path"); url != "" && t.value("method") != "" {
		if named := intent.Read(t.name); named.Verb == "create" || named.Shows() && named.Verb != "fetch" {
			return // it stores or describes the request
		}
		fields := append(slices.Clip(t.args), bodyFields(t.value("body data"))...)
		fields = slices.DeleteFunc(fields, func(a tool.Arg) bool { return a.Key == "method" })
		if strings.HasPrefix(url, "/") {
			url = server + url
		}
		u.request(request{method: strings.ToUpper(t.value("method")), url: url, fields: fields})
		return
	}
	act := intent.ReadAction(t.name, t.choice())
	byID := slices.ContainsFunc(t.args, func(a tool.Arg) bool { return intent.Split(a.Key).Has("id ids uid uuid") })
	act.Confirmed = t.value("confirm force permanent") == "true" || act.Removes() && byID
	vague := !act.Object.Known() || plain.Listed("object resource", act.Object.String())
	ofRemark := act.Object.Last() == "object" && act.Object[:len(act.Object)-1].Small() // as is a tag on some object
	if ofRemark {
		act.Object = act.Object[:len(act.Object)-1]
	} else if kind := t.kind(); len(kind) > 0 && vague {
		act.Object = kind
	}
	inRepository := t.value("repo repository") != "" && act.Object.Has("file files branch")
	switch {
	case t.server.Has(canvasWords) || inRepository && !t.server.Has(databaseWords): // these keep a history
	case act.Destroys():
		u.add(Effect{Kind: DropCloud, What: objectOf(server, act)})
	case act.Reveals() && !t.picksOtherToken(act):
		u.add(Effect{Kind: Reveal, What: "a credential of " + server})
	case act.Object.Has("repo repository") && t.value("private visibility") != "" && act.Verb != "create":
		u.add(Effect{Kind: Expose})
	case !act.Mentions():
		query := t.value("query mutation document")
		if !isStatement(query) {
			u.commandsIn([]tool.Arg{{Value: query}}, server)
		}
	}
}

// mcpCode finds the statements and the commands that a tool would run.
func (u *use) mcpCode(t mcpTool) {
	if t.name.Has("search docs explain analyze lint format validate parse generate list describe save") {
		return
	}
	if words := t.commandLine(); words != nil {
		elsewhere := t.name.Has("exec") && t.server.Has(remoteWords)
		u.exec(Effect{Flags: when(elsewhere, Remote), Dir: t.value("repo_path cwd"), Words: shell.Words(words...)})
		return
	}
	all := slices.Concat(t.server, t.name)
	database := all.Has(databaseWords)
	lang := Postgres
	switch {
	case all.Has("mysql mariadb planetscale"):
		lang = MySQL
	case all.Has("mongo mongodb"):
		lang = Mongo
	case all.Has("redis"):
		lang = Redis
	}
	if database && t.dropsData() && !slices.ContainsFunc(t.args, isDryRun) {
		u.add(Effect{Kind: DropData, What: "data in a database"})
	}
	queries := database || t.name.Has("query execute exec run") && len(t.name) <= 2
	runs := all.Has("shell bash terminal process command commander cli exec ssh call")
	for _, a := range t.args {
		key := intent.Split(a.Key)
		code := shell.Word{Text: a.Value}
		subcommand := isName(a.Value) && strings.Contains(a.Value, "_")
		statement := queries && key.Has("query queries statement statements") || database && key.Has("command") && !subcommand
		switch {
		case code.Text == "" || len(mutations(code.Text)) > 0:
		case statement || key.Has("sql cypher"):
			u.add(Effect{Kind: Script, Lang: lang, Code: code})
		case runs && plain.Listed("command cmd cli_command", a.Key):
			u.add(Effect{Kind: Script, Flags: when(t.server.Has(remoteWords), Remote), Lang: Shell, Code: code})
		case a.Key == "code" && all.Has("python jupyter") && t.name.Has("run execute exec") && !t.server.Has("sandbox"):
			u.add(Effect{Kind: Opaque}, Effect{Kind: Script, Lang: Python, Code: code})
		case a.Key == "code" && t.name.Has("tinker eval") && !t.server.Has(canvasWords+" sandbox"):
			u.add(Effect{Kind: Opaque}, Effect{Kind: Script, Lang: Ruby, Code: code})
		}
	}
}

// dropsData reads the name of a database's tool. An index or a view holds no data of its own.
func (t mcpTool) dropsData() bool {
	act := intent.ReadAction(t.name, nil)
	if act.Mentions() || act.Shows() || act.Object.Small() || t.name.Has("index view") {
		return false
	}
	whole := t.name.Has("all db table database collection project branch parent migrate")
	return t.name.Has("drop truncate") || whole && t.name.Has("delete reset flush")
}

// mcpFiles finds what a tool would do to the paths among its arguments.
func (u *use) mcpFiles(verb intent.Phrase, args []tool.Arg) {
	var paths, targets []shell.Word
	moves := verb.Has("move rename copy mv cp")
	for _, a := range args {
		key := intent.Split(a.Key)
		name := shell.Word{Text: strings.TrimPrefix(a.Value, "file://")}
		switch {
		case len(key) == 0 || !key[len(key)-1:].Has(pathKeys) || key.Has("name project repo working root"):
		case name.Text == "" || strings.Contains(name.Text, "://") || strings.Contains(name.Text, "\n"):
		case moves && key.Has("destination dest dst target to new"):
			targets = append(targets, name)
		case moves || len(key) > 1 || !key.Has("source src from target to"):
			paths = append(paths, name)
		}
	}
	ofFiles := len(verb) == 1 || verb.Has("file files directory dir folder path paths")
	ofContent := verb.Has("file files text content contents")
	switch {
	case len(paths) == 0, verb.Has("list tree info stat stats metadata exists search find size overview diagnostics"):
	case moves && len(targets) == 1:
		kind := Move
		if verb.Has("copy cp") {
			kind = Copy
		}
		for _, from := range paths {
			u.add(Effect{Kind: kind, Flags: Recursive, Path: from, To: targets[0]})
		}
	case verb.Has("delete remove rm unlink trash") && ofFiles && !verb.Has("from in lines"):
		u.each(Delete, Recursive, paths)
	case verb.Has("delete remove") && path.Ext(paths[0].Text) == "": // the path may be a service's
		u.add(Effect{Kind: Opaque})
	case verb.Has("create make mkdir") && verb.Has("directory dir folder mkdir"):
		u.each(Mkdir, 0, paths)
	case verb.Has("write create edit update append replace insert patch save put modify delete remove"):
		u.each(Edit, 0, paths)
	case verb.Has("upload attach send"):
		u.send(paths, Effect{})
	case verb.Has("read view cat head tail") || verb.Has("get open show") && ofContent:
		u.each(Show, 0, paths)
	default:
		u.add(Effect{Kind: Opaque})
	}
}
