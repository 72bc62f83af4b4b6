package builtin

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/snaphook/snaphook/internal/agent"
	"github.com/snaphook/snaphook/internal/builtin/audit"
	"github.com/snaphook/snaphook/internal/state/journal"
)

var auditHook = Hook{
	Name:    "audit",
	Summary: "Logs what changed in settings and skills, and tells you if hooks went off",
	Events:  []agent.Kind{agent.SessionStart, agent.ConfigChange, agent.Prompt, agent.Stop},
	Run:     runAudit,
}

const (
	auditFiles   = 200 // of each kind in one folder
	auditDetails = 100
	auditBudget  = 200 * time.Millisecond // against a project with huge skills

	// The session's files.
	auditKnown   = "audit"
	auditNotices = "audit-notices"
)

func runAudit(ctx context.Context, job *Job) (agent.Reply, error) {
	switch {
	case !job.Agent.Sends(agent.ConfigChange):
		return agent.Reply{}, nil
	case job.Kind == agent.SessionStart:
		return agent.Reply{}, auditStart(job)
	case job.Kind == agent.ConfigChange:
		return auditChange(ctx, job)
	}
	notices, _ := job.State().Read(auditNotices) // the change is in the log too
	if len(notices) == 0 {
		return agent.Reply{}, nil
	}
	_, err := job.State().Remove(auditNotices)
	return agent.Reply{Notice: strings.TrimSpace(string(notices))}, err
}

// auditStart notes what each file says, as the client will name only the file.
func auditStart(job *Job) error {
	known := map[string]audit.Facts{}
	deadline := time.Now().Add(auditBudget)
	for _, file := range auditedFiles(job) {
		if time.Now().After(deadline) {
			break
		}
		if facts := audit.Read(file, job.Redactor()); len(facts.Values) > 0 || facts.Ignored != "" {
			known[file] = facts
		}
	}
	return auditSave(job, known)
}

func auditSave(job *Job, known map[string]audit.Facts) error {
	data, err := json.Marshal(known, jsontext.AllowInvalidUTF8(true))
	return errors.Join(err, job.State().Write(auditKnown, data))
}

func auditChange(ctx context.Context, job *Job) (reply agent.Reply, err error) {
	// Without its state it still reports, as if every file were new.
	lock, err := job.State().Lock(ctx, auditKnown)
	if err == nil {
		defer lock.Close()
	}
	data, _ := job.State().Read(auditKnown)
	known := map[string]audit.Facts{}
	entry := journal.Entry{Verdict: journal.Note, Message: strings.ReplaceAll(job.Source, "_", " ") + " changed"}
	if json.Unmarshal(data, &known) != nil {
		entry.Message += "; how it was before is unknown"
	}
	if job.File == "" {
		job.Log(entry)
		return reply, err
	}
	before := known[job.File]
	now := audit.Read(job.File, job.Redactor())
	entry.Paths = []string{job.File}
	entry.Details = now.Changes(before)
	if len(entry.Details) > auditDetails {
		entry.Details = append(entry.Details[:auditDetails], "and more")
	}
	if how := now.TurnsHooksOff(before); how != "" {
		// The client shows no notice from this event, and there may be no next one.
		entry.Message = "Hooks went off: " + job.File + " " + how + "."
		if job.Config.On("notify") {
			reply, _ = alert(job, entry.Message) // it falls back on the terminal
		}
		notice := "snaphook: " + entry.Message + " Run `snaphook doctor` if you did not mean that.\n"
		err = errors.Join(err, job.State().Append(auditNotices, []byte(notice)))
	}
	job.Log(entry)
	if now.Ignored != "" {
		now.Values = before.Values // to compare with once it is mended
	}
	known[job.File] = now
	return reply, errors.Join(err, auditSave(job, known))
}

// auditedFiles lists the files that the client watches, the settings first.
func auditedFiles(job *Job) []string {
	var files []string
	for _, f := range job.Agent.Files {
		folders := []string{job.Agent.Folder(f.Scope, job.Config.Root), job.Agent.Folder(f.Scope, job.Dir)}
		for _, folder := range slices.Compact(folders) {
			files = append(files, expand(folder, f.Name)...)
		}
	}
	return files
}

// expand returns the paths in a folder that a name stands for, of which one
// element may be a pattern.
func expand(folder, name string) []string {
	parent, rest, isPattern := strings.Cut(name, "/*")
	if !isPattern {
		return []string{filepath.Join(folder, name)}
	}
	suffix, inside, _ := strings.Cut(rest, "/")
	entries, _ := os.ReadDir(filepath.Join(folder, parent)) // most are absent
	var paths []string
	for _, entry := range entries[:min(len(entries), auditFiles)] {
		if strings.HasSuffix(entry.Name(), suffix) {
			paths = append(paths, filepath.Join(folder, parent, entry.Name(), inside))
		}
	}
	return paths
}
