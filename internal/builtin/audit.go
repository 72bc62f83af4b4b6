package builtin

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/snaphook/snaphook/internal/agent"
	"github.com/snaphook/snaphook/internal/audit"
	"github.com/snaphook/snaphook/internal/journal"
	"github.com/snaphook/snaphook/settings"
)

var auditHook = Hook{
	Name:    "audit",
	Summary: "Logs what changed in settings and skills, and tells you if hooks went off",
	// The client names only the file, so how it was is noted at the start.
	Events: []agent.Kind{agent.SessionStart, agent.ConfigChange},
	Run:    runAudit,
}

const (
	auditFiles   = 200 // of each kind in one folder
	auditDetails = 100
	auditBudget  = 200 * time.Millisecond // against a project with huge skills
)

func runAudit(ctx context.Context, job *Job) (reply agent.Reply, err error) {
	known := map[string]audit.Facts{}
	save := func() error {
		data, err := json.Marshal(known, jsontext.AllowInvalidUTF8(true))
		return errors.Join(err, job.State().Write("audit", data))
	}
	if job.Kind == agent.SessionStart {
		if job.Agent != agent.Claude { // no other reports changes
			return reply, nil
		}
		deadline := time.Now().Add(auditBudget)
		for _, file := range auditedFiles(job) {
			if time.Now().After(deadline) {
				break
			}
			if facts := audit.Read(file); len(facts.Values) > 0 || facts.Ignored != "" {
				known[file] = facts
			}
		}
		return reply, save()
	}

	// Without its state it still reports, as if every file were new.
	lock, err := job.State().Lock(ctx, "audit")
	if err == nil {
		defer lock.Close()
	}
	data, _ := job.State().Read("audit")
	entry := journal.Entry{Verdict: journal.Note, Message: job.Source + " changed"}
	if json.Unmarshal(data, &known) != nil {
		entry.Message += "; how it was before is unknown"
	}
	if job.File == "" {
		job.Log(entry)
		return reply, err
	}
	before, now := known[job.File], audit.Read(job.File)
	entry.Paths, entry.Details = []string{job.File}, now.Changes(before)
	if len(entry.Details) > auditDetails {
		entry.Details = append(entry.Details[:auditDetails], "and more")
	}
	job.Log(entry)
	if how := now.TurnsHooksOff(before); how != "" {
		text := "Hooks went off: " + job.File + " " + how + "."
		if job.Config.On("notify") {
			reply, _ = alert(job, text) // the notice stands in if this fails
		}
		reply.Notice = "snaphook: " + text + " Run `snaphook doctor` if you did not mean that."
	}
	if now.Ignored != "" {
		now.Values = before.Values // to compare with once it is mended
	}
	known[job.File] = now
	return reply, errors.Join(err, save())
}

// auditedFiles lists the files that the client watches, the settings first.
func auditedFiles(job *Job) []string {
	files := []string{filepath.Join(settings.ManagedDir(), "managed-settings.json")}
	add := func(dir, inside string) {
		entries, _ := os.ReadDir(dir) // most are absent
		for _, entry := range entries[:min(len(entries), auditFiles)] {
			files = append(files, filepath.Join(dir, entry.Name(), inside))
		}
	}
	add(filepath.Join(settings.ManagedDir(), "managed-settings.d"), "")
	dirs := []string{settings.UserDir(), filepath.Join(job.Config.Root, ".claude"), filepath.Join(job.Dir, ".claude")}
	for _, dir := range slices.Compact(dirs) {
		files = slices.Insert(files, 0, filepath.Join(dir, "settings.json"), filepath.Join(dir, "settings.local.json"))
		add(filepath.Join(dir, "skills"), "SKILL.md")
		add(filepath.Join(dir, "commands"), "")
	}
	return files
}
