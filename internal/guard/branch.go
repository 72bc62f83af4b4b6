package guard

import (
	"path"
	"slices"

	"github.com/snaphook/snaphook/internal/guard/shell"
)

// credit is an effect that lets a later one pass, as a stash does a reset and
// a move does a deletion. Calling it puts it in force or sets it aside.
type credit func(on bool)

// maxCredits bounds the work at each fork. Later ones count in every branch.
const maxCredits = 500

func (j *judgement) credit(c credit) {
	if c(true); len(j.credits) < maxCredits {
		j.credits = append(j.credits, c)
	}
}

// Fork lets a branch be judged without the credits that another has earned.
func (j *judgement) Fork() shell.Fork {
	start := len(j.credits)
	return func() func() {
		earned := j.credits[start:]
		for _, c := range slices.Backward(earned) {
			c(false)
		}
		return func() {
			for _, c := range earned {
				c(true)
			}
		}
	}
}

// remove takes a file out of the picture of the disk.
func (j *judgement) remove(s spot, renamed bool) {
	gone := &file{kind: shell.Missing, renamed: renamed}
	folder, name := j.disk.put(s.path, gone), path.Base(s.path)
	j.credit(func(on bool) {
		if now := folder.children[name]; on && now == s.file {
			folder.set(name, gone)
		} else if !on && now == gone {
			folder.set(name, s.file)
		}
	})
}

// follow adds a step to what the command has done to a repository.
func (j *judgement) follow(r *repo, s step) {
	if len(r.steps) < maxFollowed {
		r.steps = append(r.steps, &s)
		j.credit(func(on bool) { s.aside = !on })
	}
}

// maxFollowed bounds the git commands that are followed. Later ones save nothing.
const maxFollowed = 100
