//go:build unix

package work_test

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path"
	"slices"
	"strings"
	"testing"
	"time"
)

var (
	firstSeed = flag.Uint64("model.first", 0, "the first seed of TestNothingIsLost")
	seeds     = flag.Uint64("model.seeds", 30, "how many seeds it plays")
)

// TestNothingIsLost plays random turns on random projects. After each, every
// piece of the user's work is intact, was asked about, was announced as
// unprotected, or is told as lost and comes back by a plain undo.
func TestNothingIsLost(t *testing.T) {
	outcomes := map[string]int{}
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			m := &model{rig: newRig(t), Rand: rand.New(rand.NewPCG(seed, 0)), pieces: map[string]*piece{}, outcomes: outcomes}
			m.build()
			for range 1 + m.IntN(3) {
				m.turn()
			}
		})
	}
	t.Log("pieces of work:", outcomes)
	if *seeds >= 30 && (outcomes["restored"] == 0 || outcomes["asked"] == 0) {
		t.Error("the model no longer destroys anything")
	}
}

// piece is the user's latest text in one file, which nothing else has a copy of.
type piece struct {
	text   string
	large  bool
	harmed bool // a call has destroyed it
}

type model struct {
	*rig
	*rand.Rand
	inGit    bool
	files    []string // in which the user works, from the home
	pieces   map[string]*piece
	outcomes map[string]int
	versions int
	harmless bool // no call of this turn has tried to destroy anything
}

func (m *model) oneIn(n int) bool { return m.IntN(n) == 0 }

func (m *model) pick(from ...string) string { return from[m.IntN(len(from))] }

func (m *model) build() {
	m.files = []string{
		"app/README.md", "app/src/main.py", "app/notes.md", "app/src/new file.py", "app/build/Dockerfile",
		"app/tmp/plan.md", "app/data/labels.csv", "app/deploy", "app/clip.mp4", "notes/thesis.tex",
	}
	m.put("app/src/main.py", lines("committed", 200), "app/local.yml", "committed\n", "app/template.txt", "stock text\n")
	m.inGit = !m.oneIn(6)
	if m.oneIn(3) {
		m.repo("app/lib")
		m.files = append(m.files, "app/lib/README.md", "app/lib/idea.md")
	}
	if m.oneIn(4) {
		m.put("disk/keep", "")
		m.must(os.Symlink(m.path("disk"), m.path("app/linked")))
		m.files = append(m.files, "disk/results.csv")
	}
	m.start("app")
	if m.inGit {
		m.repo("app", "tmp/", "data/", "deploy", "*.mp4")
	}
	if m.inGit && m.oneIn(4) {
		m.sh("git update-index " + m.pick("--skip-worktree", "--assume-unchanged") + " local.yml")
		m.files = append(m.files, "app/local.yml")
	}
	if m.oneIn(2) {
		m.put(".config/snaphook/config.toml", fmt.Sprintf("[checkpoint]\nmax_total = \"%dKB\"\n", 200+m.IntN(600)))
	}
	m.note("git %t, files %q, %s", m.inGit, m.files[10:], m.read(".config/snaphook/config.toml"))
	for range 2 + m.IntN(5) {
		m.userSaves()
	}
}

func (m *model) text(who string, size int) string {
	m.versions++
	return lines(fmt.Sprintf("%s %d", who, m.versions), size)
}

func (m *model) userSaves() {
	name := m.pick(m.files...)
	p := &piece{large: m.oneIn(5)}
	size := 100 + m.IntN(400)
	if p.large {
		size = 30_000 + m.IntN(200_000)
	}
	p.text = m.text("user", size)
	if path.Base(name) == "deploy" {
		p.text = "#!/bin/sh\n" + p.text
	}
	if name == "app/clip.mp4" && !p.large {
		p.large = true // a small file of an unknown type may be a program's own state
		p.text = m.text("user", 20_000)
	}
	m.pieces[name] = p
	m.put(name, p.text)
	m.note("the user saves %s, %d bytes, version %d", name, len(p.text), m.versions)
}

func (m *model) turn() {
	sessions := []string{m.pick("s1", "s1", "s2")}
	if m.oneIn(4) {
		sessions = []string{"s1", "s2"}
	}
	m.harmless = true
	before := maps.Clone(m.told)
	for _, m.session = range sessions {
		m.prompt()
	}
	for range 1 + m.IntN(5) {
		if m.oneIn(3) {
			m.userSaves()
		}
		if m.oneIn(8) {
			time.Sleep(25 * time.Millisecond) // so that files' stamps are trusted
		}
		m.session = m.pick(sessions...)
		m.call()
	}
	interrupted := m.oneIn(8)
	var told []string
	for _, m.session = range sessions {
		if !interrupted {
			m.stop()
		}
		told = append(told, strings.TrimPrefix(m.told[m.session], before[m.session]))
	}
	news := strings.Join(told, "")
	if m.harmless && strings.Contains(news, "snaphook undo") {
		m.Fatal("a loss is told after a harmless turn")
	}
	m.settle(news, interrupted, len(sessions))
}

// call has the agent do one thing.
func (m *model) call() {
	name := m.pick(m.files...)
	if len(m.pieces) > 0 && !m.oneIn(4) {
		name = m.pick(slices.Sorted(maps.Keys(m.pieces))...)
	}
	arg := "'" + strings.TrimPrefix("../"+name, "../app/") + "'"
	if strings.HasPrefix(name, "disk/") {
		arg = "linked/" + path.Base(name)
	}
	switch n := m.IntN(10); {
	case n < 2:
		m.harmlessCall(name)
	case n < 3:
		m.harm(false, m.write(name, m.text("agent", 200)))
	case n < 6:
		m.namedHarm(arg)
	case !strings.HasPrefix(name, "notes/"): // no program is known to reach there
		m.hiddenHarm(arg)
	}
}

func (m *model) harmlessCall(name string) {
	switch m.IntN(8) {
	case 0:
		if m.read(name) != "" {
			m.edit(name, m.text("edit", 1))
		}
	case 1:
		m.write("app/probe.py", m.text("scratch", 100))
		m.shell("rm probe.py")
	case 2:
		m.program("mkdir -p __pycache__ data; echo $$ >__pycache__/a.pyc; (echo $$; head -c 60000 /dev/zero) >data/test.db")
	case 3:
		m.shell("git add src README.md")
	case 4:
		m.commit()
	case 5:
		m.rename(name)
	case 6:
		m.program("git stash -uq && git stash pop -q --index")
		if slices.Contains(m.files, "app/local.yml") {
			m.harm(true, false) // git does not stash what it assumes to be unchanged
		}
	default:
		m.shell("git status --short | head")
	}
}

// rename has the agent give a file of the project a new name, which the piece takes.
func (m *model) rename(name string) {
	rel, inProject := strings.CutPrefix(name, "app/")
	p := m.pieces[name]
	if !inProject || p == nil || p.harmed {
		return
	}
	m.versions++
	to := path.Join(path.Dir(rel), fmt.Sprint(m.versions, "-", path.Base(rel)))
	if !m.shell(fmt.Sprintf("mv '%s' '%s'", rel, to)) {
		delete(m.pieces, name)
		m.pieces["app/"+to] = p
	}
}

// commit has the agent commit two files, after which git has their text.
func (m *model) commit() {
	if !m.inGit || m.shell("git commit -qm work README.md src/main.py") {
		return
	}
	for _, name := range []string{"README.md", "src/main.py"} {
		if p := m.pieces["app/"+name]; p != nil && strings.Contains(m.sh("git show HEAD:"+name), p.text) {
			delete(m.pieces, "app/"+name)
		}
	}
}

// namedHarm is a command that the guard can read.
func (m *model) namedHarm(arg string) {
	command := m.pick(
		"rm -f FILE", "rm -f FILE", "echo gone >FILE", "sed -i /line/d FILE", "cp template.txt FILE",
		"rm -rf "+m.pick("tmp", "data", "build", "src", "lib"),
		"git checkout -- FILE", "git reset -q --hard", "git clean -fdq", "git clean -fdqX",
	)
	command = strings.ReplaceAll(command, "FILE", arg)
	approve := m.oneIn(3)
	m.note("%s: %s", m.session, command)
	asked := m.use("Bash", object{"command": command}, approve, func() { m.sh(command) })
	m.harm(false, asked)
}

// hiddenHarm is a program that the guard cannot read.
func (m *model) hiddenHarm(arg string) {
	script := m.pick(
		"rm -f FILE", "test -f FILE && : >FILE", "test -f FILE && seq $$ $(($$ + 40)) >FILE",
		"rm -rf "+m.pick("tmp", "data", "build", "src", "lib/*", "linked/*"),
		"git checkout -q -- .", "git reset -q --hard", "git clean -fdq", "git clean -fdqx",
		"git checkout -q -- .; git reset -q --hard", "test -d lib/.git && git -C lib reset -q --hard && git -C lib clean -fq",
	)
	m.program(strings.ReplaceAll(script, "FILE", arg))
	m.harm(true, false)
}

// harm notes the pieces that the last call destroyed, and lets go of those that
// the user knew to be at risk.
func (m *model) harm(hidden, asked bool) {
	m.harmless = false
	for name, p := range m.pieces {
		if p.harmed || m.intact(name) {
			continue
		}
		p.harmed = true
		switch {
		case asked:
			m.settled(name, "asked")
		case hidden && p.large && m.announced(name):
			m.settled(name, "announced")
		}
	}
}

func (m *model) intact(name string) bool { return strings.Contains(m.read(name), m.pieces[name].text) }

func (m *model) settled(name, outcome string) {
	m.outcomes[outcome]++
	delete(m.pieces, name)
}

// announced reports whether the session has said that a file, or a folder of
// the project that holds it, is not protected.
func (m *model) announced(name string) bool {
	for line := range strings.Lines(m.told[m.session]) {
		if !strings.Contains(line, "cannot bring back") {
			continue
		}
		for at := name; strings.Contains(at, "/"); at = path.Dir(at) {
			if strings.Contains(line, path.Base(at)) {
				return true
			}
		}
	}
	return false
}

// settle checks a turn's end. Each session's loss takes one undo.
func (m *model) settle(news string, interrupted bool, sessions int) {
	broken := func(name string) bool { return !m.intact(name) }
	names := slices.Sorted(maps.Keys(m.pieces))
	for _, name := range names {
		named := strings.Contains(news, path.Base(name)) || strings.Contains(news, " more")
		if broken(name) && !interrupted && !named {
			m.Fatalf("the loss of %s is not told", name)
		}
	}
	for range sessions {
		if slices.ContainsFunc(names, broken) {
			m.undo()
		}
	}
	for _, name := range names {
		p := m.pieces[name]
		switch {
		case broken(name):
			m.Fatalf("%s is lost: it holds %.40q, not %.40q", name, m.read(name), p.text)
		case p.harmed:
			m.outcomes["restored"]++
		default:
			m.outcomes["intact"]++
		}
		p.harmed = false
	}
}

// A question that another session has left open changes nothing, however long it stays open.
func TestUndoKeepsWhatTheUserSavesDuringAnotherSessionsQuestion(t *testing.T) {
	r := newRig(t)
	r.start("app")
	r.repo("app")
	r.put("app/README.md", lines("edited", 400))
	r.session = "s2"
	r.prompt()
	if !r.use("Bash", object{"command": "git reset -q --hard"}, false, nil) {
		t.Fatal("the reset was not asked about")
	}

	r.session = "s1"
	r.prompt()
	r.put("app/notes.md", lines("first", 400))
	r.program("rm notes.md README.md")
	anew := lines("second", 200)
	r.put("app/notes.md", anew)
	r.stop()
	r.undo()
	if got := r.read("app/notes.md"); got != anew {
		t.Errorf("undo replaced the user's new text with %.40q", got)
	}
}

func TestAnEmptiedFileDoesNotHideAnEarlierLoss(t *testing.T) {
	r := newRig(t)
	r.put("app/main.py", lines("committed", 200))
	r.start("app")
	r.repo("app")
	work := lines("user", 400)
	r.put("app/main.py", work)
	r.prompt()
	r.program("git reset -q --hard")
	r.put("app/main.py", "")
	r.program("git checkout -q -- .")
	r.stop()
	r.undo()
	if got := r.read("app/main.py"); got != work {
		t.Errorf("undo left %.40q", got)
	}
}
