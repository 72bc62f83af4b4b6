//go:build unix

package turn_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/snaphook/snaphook/internal/sys/git/gittest"
	"github.com/snaphook/snaphook/internal/work/checkpoint"
	"github.com/snaphook/snaphook/internal/work/turn"
)

const discarded = "edited (changes discarded)"

func TestWhatAProgramLoses(t *testing.T) {
	var stories []story
	for _, tt := range []struct{ script, lost string }{
		{"rm clean debug.log", ""},
		{"echo more | tee -a edited d/notes; echo B=2 >>.env", ""},
		{"git reset -q --hard; git clean -qfdx", ".env, d/notes, " + discarded},
		{"git switch -qf other", discarded},
		{"git checkout -q edited; echo x >clean; git commit -qam other", discarded},
		{"git checkout -q edited; echo x >>edited; git commit -qam other", discarded},
		{"rm -r d; echo file >d", "d/notes"},
		{": >d/notes", "d/notes (emptied)"},
		{"echo 'The files are all by age.' >d/notes", "d/notes (overwritten)"},
		{"tr -d '\\n' <d/notes | fold -sw 20 >t; mv t d/notes", ""},

		{"git add -A; git commit -qm all", ""},
		{"echo more | tee -a edited d/notes; git add -A; git commit -qm all", ""},
		{"git switch -qc new; git add -A; git commit -qm all; git switch -q main", ""},
		{"git stash -q", ""},
		{"git add edited; git stash -qa", ""},
		{"git stash -qu; git stash drop -q", "d/notes, " + discarded},
		{"git checkout -q edited; git stash -qu", discarded},
		{"echo d/ >>.gitignore", ""},

		{"mv d e", ""},
		{"git mv edited moved", ""},
		{"gzip d/notes", ""},
		{"mv d/notes moved; echo fifth >>moved", ""},
		{"mv d/notes moved; git add moved; git commit -qm moved", ""},
		{"head -1 d/notes >other; rm d/notes", "d/notes"},
		{"git show HEAD:edited >copy; rm edited", "edited"},
	} {
		stories = append(stories, story{tt.script, "~ " + tt.script, tt.lost})
	}
	tell(t, stories)
}

func TestWhatAProgramOverwrites(t *testing.T) {
	// data writes a file that begins with some bytes, and goes on with random ones.
	data := func(name, start string) string {
		return "{ printf '" + start + "'; head -c 3000 /dev/urandom; printf '\\0'; } >" + name
	}
	const png, jpeg, sqlite = `\211PNG`, `\377\330\377\341..Exif\0\0`, `SQLite format 3`
	const photo = jpeg + `MM\0*\220\3\0\2\0\0\0\24\0\0\0\020`
	const noon, dusk = photo + "2020:07:01 12:00:00.", photo + "2020:07:01 21:00:00."
	var stories []story
	for _, tt := range []struct {
		name, before, after string
		lost                bool
	}{
		{"scan.png", png, "other", true},
		{"ignored/scan.png", png, "other", true},
		{"ignored/dev.db", sqlite, "other", true},
		{"ignored/holiday.jpg", noon, dusk, true},
		{"ignored/holiday.jpg", noon, jpeg, true},
		{"ignored/large.jpg", noon + strings.Repeat("x", 2000), noon, true},
		{"ignored/poster.psd", "8BPS", "8BPS", true},
		{"recording.raw", "one", "two", true},

		{"plot.png", png, png, false},
		{"ignored/plot.png", png, png, false},
		{"ignored/chart.jpg", jpeg, jpeg, false},
		{"ignored/thumbnail.jpg", noon, noon, false},
		{"dev.db", sqlite, sqlite, false},
		{"ignored/state", "one", "two", false},
	} {
		s := story{name: tt.name + " " + tt.after}
		s.steps = "% mkdir ignored; echo /ignored >>.gitignore; " + data(tt.name, tt.before) + "\n~ " + data(tt.name, tt.after)
		if tt.lost {
			s.heard = tt.name + " (overwritten)"
		}
		stories = append(stories, s)
	}
	const ignored = "% echo 'my*' >>.gitignore; "
	tell(t, append(stories,
		story{"ignored settings", ignored + "cp d/notes my.conf\n~ echo defaults >my.conf", "my.conf (overwritten)"},
		story{"ignored text", ignored + "seq -f idea%g 200 >my-ideas\n~ seq 400 >my-ideas", "my-ideas (overwritten)"},
		story{"ignored state", ignored + "echo { $(seq 400) >my.json\n~ echo { $(seq 500 900) >my.json", ""},
	))
}

func TestWhatAProgramDoesToTheUncommittedLines(t *testing.T) {
	const (
		remarks = "Ask whether links count as files.\nEviction goes by age, never by size.\n"
		stamp   = "Built on Monday by job 12 from commit 8a60166d of the main branch\n"
	)
	for _, tt := range []struct {
		name, file, before, after string // what follows the committed text
		lost                      bool
	}{
		{"regenerated", "README.md", remarks, "Generated today\n", true},
		{"regenerated at length", "README.md", remarks, strings.Repeat(stamp, 9), true},
		{"plain text", "a.txt", remarks, "generated\n", true},
		{"code", "a.py", "def total(rows):\n    return sum(row.price for row in rows)\n", "# generated\n", true},
		{"a page", "a.html", strings.Repeat(remarks, 3), "<!-- built -->\n", true},

		{"a new stamp", "README.md", stamp, "Built on Friday by job 19 from commit 77fe01aa of the main branch\n", false},
		{"new output", "words.txt", remarks, "Quite other words stand here now that were drawn by lot.\n", false},
		{"a rename", "a.py", "old_sum = add(old_a, old_b) + old_c\n", "new_sum = add(new_a, new_b) + new_c\n", false},
		{"keywords in capitals", "a.sql", "select id from users where name is not null\n", "SELECT id\nFROM users WHERE name IS NOT NULL\n", false},
		{"unused imports", "a.py", "import os.path\nfrom typing import Any, List, Optional\n", "\n", false},
		{"unused imports in Go", "a.go", "\t\"net/http/httptest\"\n\tyaml \"example.com/go/yaml\"\n", "\n", false},
		{"a tidied manifest", "go.mod", "require example.com/some/module v1.2.3 // indirect\n", "go 1.26\n", false},
	} {
		t.Run(tt.name, func(t *testing.T) {
			s := newScene(t)
			s.sh("cp clean " + tt.file + "; git add " + tt.file + "; git commit -qm base")
			gittest.Write(t, s.root, tt.file, source+"// clean\n"+tt.before, ".git/next", source+"// clean\n"+tt.after)
			if heard := s.play(">\n~ cat .git/next >" + tt.file + "\n."); (heard != "") != tt.lost {
				t.Errorf("the user heard %q", heard)
			}
		})
	}
}

func TestWhatATurnLoses(t *testing.T) {
	const conflict = "% git commit -qam mine\n$ ! git rebase other\n"
	tell(t, []story{
		{"back to the staged text", "% git add edited; echo later >>edited\n~ git checkout -q .\n~ git reset -q --hard", discarded},
		{"reverted, edited and committed", "~ git checkout -q .\nedit edited step1 first\n$ git commit -qam x", discarded},
		{"saved by the user during the turn", "% echo idea >idea\n~ rm idea", "idea"},
		{"replaced with Write", "write d/notes Nothing yet", "d/notes (overwritten)"},
		{"only the user's lines replaced", "$ sed -i.log -e /remark/d -e 1d edited", "edited (overwritten)"},
		{"a committed file replaced with Write", "write clean Nothing yet", ""},
		{"a stub filled in with Edit", "% echo TODO >stub\nedit stub TODO done", ""},
		{"a stub filled in with Write", "% echo '# TODO: write the parser' >v.py\nwrite v.py def parse(s): return s.split()", ""},
		{"a note to self replaced", "% echo 'TODO: call the bank' >v.md\nwrite v.md Nothing is left to be done here", "v.md (overwritten)"},
		{"a build's file replaced", "% mkdir b; touch b/CACHEDIR.TAG; cp d/notes b/x.py\nwrite b/x.py Nothing yet", ""},
		{"put back within the turn", "~ mv d/notes .git/aside\n~ mv .git/aside d/notes", ""},
		{"moved and then edited", "$ mv d/notes moved\nedit moved cache store\n~ echo more >>moved", ""},
		{"split in two", "$ head -2 d/notes >one; tail -1 d/notes >two\nwrite d/notes See both", ""},
		{"moved and then deleted", "$ mv d/notes moved\n~ rm moved", "moved"},
		{"moved out of the project", "$ mv d/notes ../notes", ""},
		{"moved out and deleted there", "$ mv d/notes ../notes\n$ rm ../notes", "d/notes"},
		{"told at the prompt after an interrupt", "^ rm d/notes\n>", "d/notes"},
		{"an edit that git is told to overlook", "% git update-index --skip-worktree edited\n~ echo more >>edited", ""},
		{"told when a session that ended in a call is resumed", "^ rm d/notes\nend\n>", "d/notes"},
		{"told once", "~ rm d/notes\n.\n.\n>\n~ true", "d/notes"},
		{"approved", "$ rm d/notes", "stopped"},
		{"approved, beside a program", "% echo 'x: ; rm .env' >Makefile\n$ rm d/notes && make x", "stopped; .env"},

		{"deleted by the user", "~ true\n% rm d/notes; git checkout -q edited\n~ true\n$ git log", ""},
		{"deleted by the user between turns", "~ true\n.\n% rm d/notes\n>\n~ true", ""},
		{"deleted by a program left running", "&\n% rm d/notes", "d/notes"},
		{"the same, between later calls", "&\n~ echo idea >>d/notes\n% rm d/notes\n~ true\n~ true", "d/notes"},
		{"approved while a program is left running", "&\n$ rm .env\n~ true\n~ true", "stopped"},
		{"deleted by the user after that turn", "&\n.\n% rm d/notes\n>\n~ true", ""},
		{"deleted by another session", "~ true\nas other\n>\n~ rm d/notes\nas s", ""},

		{"its scratch file", "write probe x\n~ rm probe", ""},
		{"its own edit, reverted", "edit clean step1 first\n$ git checkout -q clean", ""},
		{"its earlier edit, reverted by name", "edit clean step1 first\n.\n>\n$ git restore clean", ""},
		{"its earlier work, wiped", "$ echo feature >feature.py\n.\n>\n~ rm feature.py", "feature.py"},
		{"a program's earlier output", "~ echo one >report\n.\n>\n~ echo two >report\n.\n>\n~ rm report", ""},
		{"output in the place of the user's", "~ echo one >d/notes\n.\n>\n~ echo two >d/notes", "d/notes (overwritten)"},
		{"its edit on top of the user's", "edit edited step1 first\n~ git checkout -q .", discarded},
		{"the user's edit on top of its own", "write new x\n% echo mine >>new\nedit new x y\n~ rm new", "new"},

		{"an aborted rebase", conflict + "$ git rebase --abort", ""},
		{"an aborted rebase that it had resolved", conflict + "write edited resolved\n$ git add edited\n$ git rebase --abort", ""},
		{"a rebase that holds the user's changes", "% echo x >clean; git commit -qm x clean\n$ ! git rebase --autostash other", ""},
		{"the user's resolution", conflict + "% sleep 0.05; echo by hand >edited\n~ git rebase --abort", discarded},
	})
}

func TestWhoseItIs(t *testing.T) {
	const saved = "% git add -A; git commit -qm all\n"
	tell(t, []story{
		{"written", "write new x\nedit new x y\n$ rm new", ""},
		{"generated", "~ mkdir gen; echo a >gen/a.py\n$ rm -r gen", ""},
		{"copied", "write a/new.py x\n$ cp -R a b\n$ rm -r b", ""},
		{"made by the user just after a call", "~ true\n% echo mine >new\n$ rm new", "stopped"},
		{"written by another session", "as other\nwrite new x\nas s\n$ rm new", "stopped"},
		{"written before the conversation was cleared", "write new x\n.\nclear\n>\n$ rm new", ""},
		{"the user's, after that", "edit d/notes cache store\n.\nclear\n>\n$ rm d/notes", "stopped"},
		{"another session's, after that", "as other\nwrite new x\nas s\n.\nclear\n>\n$ rm new", "stopped"},
		{"the user's, renamed", "~ mv d/notes new; echo more >>new\n$ rm new", "stopped"},
		{"the user's, out of the stash", "$ git stash -qu\n$ git stash pop -q\n$ rm d/notes", "stopped"},
		{"its own, out of the stash", "edit clean step1 first\n$ git stash -q\n~ true\n$ git stash pop -q\n$ git restore clean", ""},
		{"taken from a branch", "$ git checkout -q other -- clean\n$ git checkout -q HEAD -- clean", ""},
		{"all of this turn", saved + "edit clean step1 first\nedit clean step2 second\n$ git reset -q --hard", ""},
		{"of an earlier turn", saved + "edit clean step1 first\n.\n>\n$ git reset -q --hard", "stopped"},
		{"on top of what it committed", "edit edited step1 first\n" + saved + "edit edited step2 second\n$ git reset -q --hard", ""},
		{"approved once", "$ rm d/notes\n% echo again >d/notes\n$ rm d/notes\n$ rm .env", "stopped; stopped; d/notes"},
	})
}

func TestAnotherSessionsEditDuringAProgram(t *testing.T) {
	s := newScene(t)
	end := s.begin("Bash", fields{"command": "some-program"})
	s.play("as other\nwrite theirs x\nwrite d/notes Nothing yet\nas s")
	end()
	if heard := s.play("$ rm theirs\n."); heard != "stopped" {
		t.Errorf("the user heard %q", heard)
	}
}

func TestTheUserSavesWhileACallRuns(t *testing.T) {
	for _, tt := range []struct {
		input fields
		heard string
	}{
		{fields{"command": "npm test"}, "stopped"},
		{fields{"command": "npm run codegen", "run_in_background": true}, "stopped"},
		{fields{"command": "npm run codegen"}, ""},
	} {
		s := newScene(t)
		end := s.begin("Bash", tt.input)
		s.sh("echo an idea >idea.py")
		end()
		if heard := s.play("$ rm idea.py\n."); heard != tt.heard {
			t.Errorf("%v: the user heard %q, want %q", tt.input, heard, tt.heard)
		}
	}
}

func TestTheModelIsToldAtOnce(t *testing.T) {
	s := newScene(t)
	if heard := s.play(">\n~ rm d/notes"); heard != "" || !strings.Contains(s.model, "this call destroyed unsaved work: d/notes") {
		t.Errorf("the user heard %q, and the model %q", heard, s.model)
	}
	store, _ := checkpoint.Open(checkpoint.Limits{})
	if pending := turn.Pending(t.Context(), store, s.root); len(pending) != 1 || pending[0].Files[0].Path != "d/notes" {
		t.Errorf("pending: %+v", pending)
	}
	s.model = ""
	if s.play(".\n>"); s.model != "" || len(turn.Pending(t.Context(), store, s.root)) > 0 {
		t.Errorf("the loss is still pending, or the model was told %q", s.model)
	}
}

func TestReadingAndEditingStartNoGit(t *testing.T) {
	s := newScene(t)
	bin := t.TempDir()
	gittest.Write(t, bin, "git", "#!/bin/sh\necho \"$@\" >>"+bin+"/ran\n")
	if err := os.Chmod(filepath.Join(bin, "git"), 0o755); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", bin+":"+os.Getenv("PATH"))
	s.play(">\n$ ls -l | wc\n$ cat edited\n.\n>\nedit edited step1 first\nwrite new text\nedit new text more")
	if ran, err := os.ReadFile(filepath.Join(bin, "ran")); err == nil {
		t.Errorf("git ran:\n%s", ran)
	}
}
