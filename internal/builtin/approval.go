package builtin

import (
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/guard"
	"github.com/snaphook/snaphook/internal/guard/report"
	"github.com/snaphook/snaphook/internal/state"
)

// This file remembers what the user has approved in a dialog. No agent reports
// the answer, but a call that was put to the user and then ran had a yes.

// The session's files, with a line for each question.
const (
	askedPrefix  = "asked-" // and the call's id
	approvedFile = "approved"
)

// unheldRule is about work that no copy could bring back. What stands under the
// same name later is other work, so no answer holds for it.
const unheldRule = "delete.unheld"

// questions returns a name for each pair of rule and file that a finding is
// about. One that is about a command has none, and is asked each time.
func (j *Job) questions(f guard.Finding) []string {
	files := f.Lost
	if len(files) == 0 && f.Path != "" {
		files = []string{f.Path}
	}
	if len(files) >= report.MaxLost || f.Rule == unheldRule {
		return nil
	}
	var names []string
	for _, file := range files {
		names = append(names, state.Name(f.Rule, f.SetAt.Origin(), j.Config.Root, file))
	}
	return names
}

// noteQuestions keeps what the event's call is asked about.
func (j *Job) noteQuestions(findings []guard.Finding) {
	var all []string
	for _, f := range findings {
		all = append(all, j.questions(f)...)
	}
	if len(all) > 0 && j.CallID != "" {
		_ = j.State().Write(askedPrefix+j.CallID, []byte(strings.Join(all, "\n")+"\n")) // at worst it is asked again
	}
}

// noteApproval takes the end of a call as the answer to its questions.
func (j *Job) noteApproval() {
	asked, _ := j.State().Read(askedPrefix + j.CallID) // at worst they are asked again
	if asked != nil && !j.Interrupted {
		_ = j.State().Append(approvedFile, asked)
	}
}

// unapproved returns the findings that ask anything new.
func (j *Job) unapproved(findings []guard.Finding) []guard.Finding {
	data, _ := j.State().Read(approvedFile) // then all are new
	approved := strings.Fields(string(data))
	slices.Sort(approved)
	return slices.DeleteFunc(slices.Clone(findings), func(f guard.Finding) bool {
		questions := j.questions(f)
		return len(questions) > 0 && !slices.ContainsFunc(questions, func(name string) bool {
			_, found := slices.BinarySearch(approved, name)
			return !found
		})
	})
}
