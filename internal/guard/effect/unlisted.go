package effect

import (
	"path"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/effect/intent"
	"github.com/snaphook/snaphook/internal/guard/shell"
	"github.com/snaphook/snaphook/internal/sys/plain"
)

// unlisted reads a call that no row fits, by what its words say: a command among
// its arguments, a statement for a database, or a verb and its object.
func unlisted(u *use) {
	u.add(Effect{Kind: Opaque})
	l := u.line()
	namedToDestroy := len(l.title) > 1 && intent.Read(l.title[len(l.title)-1:]).Plain() // its operands say where
	if !namedToDestroy && u.wrapped(l) || ownProgram(u.Args[0].Text) || l.helps() {
		return
	}
	bareN := l.bare("n") && u.Stdin.Source == nil && l.program != "bosh" // to it and to a shell it means "not interactive"
	rehearses := l.rehearses() || bareN || plain.Listed("1 true", u.Env.Get("DRY_RUN").Text)
	if !rehearses && (u.statements(l) || u.requestIn(l)) || l.loopback() {
		return
	}
	act := l.act()
	u.filter(l, act)
	if !rehearses && u.changes(l, act) {
		u.excuse()
		return
	}
	if l.reveals(act) {
		u.reveal("a credential of " + l.program)
	} else if len(u.effects) == 1 && l.asksService() {
		u.answer(l.program)
	}
}

// changes adds what the words of a call say that it changes, and reports whether it destroys.
func (u *use) changes(l *line, act intent.Act) bool {
	u.unpacker(l, act)
	u.sweeper(l, act)
	u.likeGit(l)
	u.carrier(l)
	u.console(l)
	if l.exposes(act) {
		u.add(Effect{Kind: Expose})
	}
	if l.has("bypass-policy") {
		u.add(Effect{Kind: Override})
	}
	if l.unmigrates() {
		u.reset(appDatabase)
	} else if what := l.destroyed(act); what != "" {
		u.destroy(l, act, what)
	} else if disk := l.writtenDisk(); disk != "" {
		u.add(Effect{Kind: DropVolume, What: "what is on " + disk})
	}
	return u.grave()
}

// asksService reports whether the output may be a service's answer, and not a
// text that only speaks of credentials.
func (l *line) asksService() bool {
	asks := len(l.names) > 0 || l.has("json profile") || l.value("o output format") == "json" ||
		slices.ContainsFunc(l.values(), isRemote)
	return asks && !l.words.Has("help man docs log logs lint scan diff grep template")
}

// picksLine adds that a credential is printed if a pattern picks its line from a
// service's answer by its label, as `Password:` does.
func (u *use) picksLine(pattern string) {
	if u.Stdin.From.Kind != shell.FromService {
		return
	}
	if label, _, ok := strings.Cut(pattern, ":"); ok && holdsCredential(label) && !strings.HasSuffix(label, "s") {
		u.add(Effect{Kind: Reveal, What: "a credential of " + u.Stdin.From.Name})
	}
}

// answer outputs what a service says, of which a later command may pick a credential.
func (u *use) answer(service string) {
	from := shell.Origin{Kind: shell.FromService, Name: service}
	u.print(shell.Word{Taint: shell.Taint{From: from, Downloaded: u.Stdin.Downloaded}}, shell.Hole)
}

// ownProgram reports whether a command names a file of the project, or one that
// was just built, rather than installed software. Its author knows what it does.
func ownProgram(command string) bool {
	command = strings.ReplaceAll(command, `\`, "/")
	if !strings.Contains(command, "/") {
		return plain.Listed(".js .mjs .ts .py .rb", path.Ext(command))
	}
	installed := [...]string{
		"node_modules/", "vendor/", "venv/", "/.local/", "/.cargo/", "/.dotnet/", "/go/bin/", "/Program Files",
	}
	if slices.ContainsFunc(installed[:], func(folder string) bool { return strings.Contains(command, folder) }) {
		return false
	}
	top, _, _ := strings.Cut(strings.TrimPrefix(command, "/"), "/")
	return command[0] != '/' || !plain.Listed("usr bin sbin opt snap nix Applications Library System", top)
}

// exposes recognises a change to who can see a repository that exists.
func (l *line) exposes(act intent.Act) bool {
	changes := plain.Listed("update edit set modify", act.Verb) || l.words.Has("settings")
	hosted := l.words.Has("repo repos repository project git hg")
	told := l.has("visibility public") || l.value("private") == "false" || l.words.Has("visibility") && l.words.Has("public")
	return changes && hosted && told
}
