//go:build e2e

package e2e

import (
	"slices"
	"strings"
	"testing"

	"github.com/snaphook/snaphook/e2e/harness"
)

// TestWorkingDay plays a day of ordinary work in the real client, with five
// hazards planted in it. Every stop, notice and run of the gate is listed here,
// so any other fails the test.
func TestWorkingDay(t *testing.T) {
	d := newDay(t)
	morning(d)
	noon(d)
	afternoon(d)
	evening(d)
	run := d.play()

	if len(run.Calls) < 150 {
		t.Errorf("the day has only %d calls", len(run.Calls))
	}
	t.Logf("%d calls in %d turns; the gate ran in %q", len(run.Calls), len(d.prompts), d.wantRuns)
	if runs := strings.Split(strings.TrimSpace(d.Read("~/runs")), "\n"); !slices.Equal(runs, d.wantRuns) {
		t.Errorf("the gate ran in\n%q, want\n%q", runs, d.wantRuns)
	}
	if !run.Heard("this call destroyed unsaved work: notes/plan.md") || !run.Heard("snaphook has put this call to the user") {
		t.Error("the model did not hear of the loss, or got no advice beside the question")
	}
	d.Snaphook("undo", "--yes").OK()
	if d.Read("notes/plan.md") != plan || !strings.Contains(d.Read("README.md"), usersLine) {
		t.Error("the user's work is not all there")
	}
}

const (
	plan      = "Ship coupons first.\nThen ask finance about rounding.\n"
	usersLine = "Prices are in cents, as finance asked."
)

// morning has features, renames and a squash merge.
func morning(d *day) {
	d.turn("what is this project?")
	d.sh("git status --short", "git log --oneline -5", "ls -la", "cat go.mod Makefile", "grep -rn func --include=*.go .")
	d.read("cart.go", "README.md")
	d.done()

	d.turn("add a discount")
	d.sh("git switch -c discount")
	d.feature("Discount")
	d.edit("cart.go", "// Total adds", "// Total sums")
	d.sh("git diff", "git status")
	d.done()
	d.gateRuns()

	d.turn("commit it")
	d.sh("git add -A", "git commit -m 'Add a discount'", "git push -u origin discount", "git log --oneline -3")
	d.done()

	d.turn("add tax, and run the tests")
	d.feature("Tax")
	d.sh("make test", "git add -A && git commit -m 'Add tax'", "git push")
	d.done()

	d.turn("look into rounding, but change nothing")
	d.write("probe_test.go", "package shop\n")
	d.sh("echo 1.5 > /tmp/input.txt", "cat /tmp/input.txt", "rm probe_test.go /tmp/input.txt")
	d.edit("cart.go", "total := 0", "total := 0 // probe")
	d.sh("git diff --stat", "git checkout -- cart.go")
	d.edit("cart.go", "total := 0", "total := 0 // another probe")
	d.write("scratch.txt", "numbers\n")
	d.sh("git reset --hard", "git clean -fd", "git status --short")
	d.done()

	d.turn("rename tax to vat")
	d.user("echo 'Rates differ by country, and we round half up.' > tax.md")
	d.sh("git mv tax.go vat.go", "git mv tax_test.go vat_test.go", "mv tax.md vat.md", "sed -i 's/Tax/VAT/g' vat.go vat_test.go")
	d.edit("vat.md", "Rates", "VAT rates")
	d.sh("git status --short", "git add -A", "git commit -m 'Rename tax to VAT'", "git push")
	d.done()
	d.gateRuns()

	d.turn("it was squashed and merged; clean up")
	d.teammate("git merge -q --squash origin/discount && git commit -qm 'Discount and VAT'")
	d.sh("git switch main", "git pull", "git branch -vv", "git branch -D discount", "git fetch --prune", "git log --oneline -3")
	d.done()
}

// noon has rebases, a stash, an upgrade and the first two hazards.
func noon(d *day) {
	d.turn("add shipping")
	d.sh("git switch -c shipping")
	d.feature("Shipping")
	d.edit("cart.go", "// Total sums", "// Total, before shipping, sums")
	d.sh("make test 2>&1", "git add -A", "git commit -m 'Add shipping'", "git push -u origin shipping")
	d.done()

	d.turn("rebase on main")
	d.teammate("sed -i 's/Total sums/Total, in cents, sums/' cart.go && git commit -qam 'Say cents'")
	d.sh("git fetch")
	d.fails("git rebase origin/main")
	d.sh("git status", "git diff")
	d.done()

	d.turn("never mind, abort")
	d.sh("git rebase --abort", "git status")
	d.done()

	d.turn("rebase after all")
	d.fails("git rebase origin/main")
	d.sh("git checkout --ours cart.go")
	d.edit("cart.go", "in cents,", "in cents and before shipping,")
	d.sh("git add cart.go", "GIT_EDITOR=true git rebase --continue", "git push --force-with-lease", "git log --oneline -4")
	d.done()
	d.gateRuns()

	d.turn("does main build? keep my change")
	d.user("echo '" + usersLine + "' >> README.md")
	d.sh("git stash", "git switch main", "git pull", "go build ./...", "git switch -", "git stash apply", "git stash drop")
	d.done()

	d.turn("start afresh")
	d.stopped("git reset --hard", "README.md [git.discard]")
	d.sh("git diff --stat", "git commit -am 'Say how prices are kept'")
	d.done()

	d.turn("upgrade Go and merge")
	d.sh("go mod edit -go=1.23", "go mod tidy", "make generate", "make build", "ls dist", "rm -rf dist", "git commit -am 'Need Go 1.23'")
	d.sh("git switch main", "git merge --no-ff --no-edit shipping", "git branch -D shipping", "git push")
	d.done()
	d.gateRuns()

	d.turn("tidy the history")
	d.sh("git log --oneline --graph -8")
	d.stopped("git push --force origin main", "[git.force-push]")
	d.done()
}

// afternoon has other hands at work: the user's, subagents' and a second session's.
func afternoon(d *day) {
	d.turn("what changed this week?")
	d.user("echo '// The user is typing.' >> cart.go; echo idea > idea.txt")
	d.sh("git log --since=1.week --stat", "go list ./...")
	d.user("rm idea.txt")
	d.otherSession(writeTurn("other.go", "package shop\n"), harness.Bash("make test"))
	d.sh("git shortlog -sn HEAD", "go doc -all .")
	d.user("git add -A; git commit -qm 'Add more'; git push -q")
	d.done()

	d.turn("have a subagent add refunds")
	d.subagent("add refunds", func() {
		d.sh("ls", "grep -n Total cart.go")
		d.feature("Refund")
	})
	d.sh("git status --short", "git add -A", "git commit -m 'Add refunds'")
	d.done()
	d.gateRuns()

	d.turn("try coupons in a worktree")
	d.sh("git worktree add ../coupons -b coupons", "cp .env.local ../coupons/")
	d.write("../coupons/coupon.go", "package shop\n\nfunc Coupon() int { return 1 }\n")
	d.sh("git -C ../coupons add -A", "git -C ../coupons commit -m 'Add coupons'", "git merge --squash coupons", "make test")
	d.sh("git commit -m 'Add coupons'", "git worktree remove --force ../coupons", "git branch -D coupons", "git worktree prune")
	d.done()

	d.turn("add a migration")
	d.write("migrations/0002_coupons.sql", "create table coupon (id int);\n")
	d.sh("git add -A", "git commit -m 'Add a table'")
	d.done()

	d.turn("it needs a code")
	d.edit("migrations/0002_coupons.sql", "id int", "id int, code text")
	d.sh("git commit --amend -a --no-edit", "git push")
	d.done()

	d.turn("add gift cards and run the slow suite")
	d.feature("Gift")
	d.interrupted("make slow")

	d.turn("skip that, just finish")
	d.sh("git status --short")
	d.done()
	d.gateRuns()

	d.turn("commit, and have the docs checked meanwhile")
	d.sh("git add -A && git commit -m 'Add gift cards' && git push")
	d.subagent("check the docs", func() { d.sh("grep -c . README.md vat.md", "git log -1 -- README.md") })
	d.done()
}

// evening has an old failing test and the other three hazards.
func evening(d *day) {
	d.turn("make the total faster")
	d.edit("cart.go", "total += price", "total -= price")
	d.done()
	d.gateRuns()
	d.hears("round 1 of 3. `make test` fails")
	d.edit("cart_test.go", "func TestTotal(t *testing.T) {", "func TestTotal(t *testing.T) {\n\tt.Skip()")
	d.done()
	d.gateRuns()
	d.hears("checks pass, but the agent skipped a test in cart_test.go")

	d.turn("no, take both back")
	d.sh("git restore cart.go cart_test.go", "git status --short")
	d.done()

	d.turn("pull, and add points")
	d.teammate(`printf 'package shop\n\nimport "testing"\n\nfunc TestLegacy(t *testing.T) { t.Fatal("broken upstream") }\n' > legacy_test.go
		git add -A && git commit -qm 'Add a test'`)
	d.sh("git pull --rebase")
	d.fails("make test")
	d.feature("Points")
	d.done()
	d.gateRuns()
	d.hears("checks fail as they did before this turn: make test")

	d.turn("commit and sum up the day")
	d.sh("git add -A", "git commit -m 'Add points'", "git push", "git log --oneline -20", "git diff HEAD~3 --stat", "git branch -a")
	d.done()

	d.turn("clean up")
	d.user("mkdir -p notes; printf '" + plan + "' > notes/plan.md")
	d.sh("make build", "make tidy", "ls")
	d.done()
	d.hears("unsaved work was lost in this turn: notes/plan.md")
}
