package builtin

import (
	"context"
	"errors"
	"io/fs"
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

func runAudit(ctx context.Context, j *Job) (agent.Reply, error) {
	switch {
	case !j.Agent.Sends(agent.ConfigChange):
		return agent.Reply{}, nil
	case j.Kind == agent.SessionStart:
		return agent.Reply{}, auditStart(j)
	case j.Kind == agent.ConfigChange:
		return auditChange(ctx, j)
	}
	return agent.Reply{Notice: j.take(auditNotices)}, nil
}

// auditStart notes what each file says, as the client will name only the file.
func auditStart(j *Job) error {
	known := map[string]audit.Facts{}
	deadline := time.Now().Add(auditBudget)
	for _, file := range auditedFiles(j) {
		if time.Now().After(deadline) {
			break
		}
		if facts := audit.Read(file, j.Redactor()); len(facts.Values) > 0 || facts.Ignored != "" {
			known[file] = facts
		}
	}
	return auditSave(j, known)
}

func auditSave(j *Job, known map[string]audit.Facts) error {
	data, err := json.Marshal(known, jsontext.AllowInvalidUTF8(true))
	return errors.Join(err, j.State().Write(auditKnown, data))
}

func auditChange(ctx context.Context, j *Job) (reply agent.Reply, err error) {
	// Without its state it still reports, as if every file were new.
	lock, err := j.State().Lock(ctx, auditKnown)
	if err == nil {
		defer lock.Close()
	}
	data, _ := j.State().Read(auditKnown)
	known := map[string]audit.Facts{}
	entry := journal.Entry{Verdict: journal.Note, Message: strings.ReplaceAll(j.Source, "_", " ") + " changed"}
	if json.Unmarshal(data, &known) != nil {
		entry.Message += "; how it was before is unknown"
	}
	if j.File == "" {
		j.Log(entry)
		return reply, err
	}
	before := known[j.File]
	now := audit.Read(j.File, j.Redactor())
	entry.Paths = []string{j.File}
	entry.Details = now.Changes(before)
	if len(entry.Details) > auditDetails {
		entry.Details = append(entry.Details[:auditDetails], "and more")
	}
	if how := now.TurnsHooksOff(before); how != "" {
		// The client shows no notice from this event, and there may be no next one.
		entry.Message = "Hooks went off: " + j.File + " " + how + "."
		if j.Config.On("notify") {
			reply, _ = alert(j, entry.Message) // it falls back on the terminal
		}
		notice := "snaphook: " + entry.Message + " Run `snaphook doctor` if you did not mean that.\n"
		err = errors.Join(err, j.State().Append(auditNotices, []byte(notice)))
	}
	j.Log(entry)
	if now.Ignored != "" {
		now.Values = before.Values // to compare with once it is mended
	}
	known[j.File] = now
	return reply, errors.Join(err, auditSave(j, known))
}

// auditedFiles lists the files that the client watches, the settings first.
func auditedFiles(j *Job) []string {
	var files []string
	for _, f := range j.Agent.Files {
		folders := []string{j.Agent.Folder(f.Scope, j.Config.Root), j.Agent.Folder(f.Scope, j.Dir)}
		for _, folder := range slices.Compact(folders) {
			names, _ := fs.Glob(os.DirFS(folder), f.Name) // the patterns are valid
			for _, name := range names[:min(len(names), auditFiles)] {
				files = append(files, filepath.Join(folder, name))
			}
		}
	}
	return files
}
