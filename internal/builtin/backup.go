package builtin

import (
	"context"
	"path/filepath"
	"time"

	"github.com/snaphook/snaphook/internal/agent"
	"github.com/snaphook/snaphook/internal/state/transcript"
)

var backupHook = Hook{
	Name:    "backup",
	Summary: "Keeps the transcript before compaction and at the end of a session",
	Events:  []agent.Kind{agent.BeforeCompact, agent.SessionEnd},
	Limit:   20 * time.Second,
	Run:     runBackup,
}

func runBackup(ctx context.Context, j *Job) (agent.Reply, error) {
	if !filepath.IsAbs(j.Transcript) {
		return agent.Reply{}, nil
	}
	return agent.Reply{}, transcript.Save(ctx, j.Session, j.Config.Root, j.Transcript)
}
