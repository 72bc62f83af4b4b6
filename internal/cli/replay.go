package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/snaphook/snaphook/internal/agent"
	"github.com/snaphook/snaphook/internal/cli/replay"
	"github.com/snaphook/snaphook/internal/cli/term"
	"github.com/snaphook/snaphook/internal/state/transcript"
	"github.com/snaphook/snaphook/settings"
)

func replayCommand() *cobra.Command {
	var o replay.Options
	var asJSON bool
	var examples int
	cmd := &cobra.Command{
		Use:   "replay [PATH...]",
		Short: "Show what today's rules would have stopped in past sessions",
		Long: `Replay judges the tool calls in the transcripts of Claude Code and Codex,
subagents' included, each by the rules that now hold in the folder where it ran.
It runs none of them, and needs no install. It reads all of your transcripts, or
the files and folders given, and says what it could not read.`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			files, err := findTranscripts(cmd, paths, o.Since)
			if err != nil {
				return err
			}
			if o.Project != "" {
				o.Project = projectOf(o.Project)
			}
			report := replayWithProgress(cmd, files, o)
			switch p := stdout(cmd); {
			case asJSON:
				return p.JSON(report)
			case len(files) == 0 && !o.Since.IsZero():
				p.Wrap("", "No transcript is that recent.")
			case len(files) == 0:
				p.Wrap("", "There are no transcripts to replay. If they are in an unusual place, give their folder.")
			default:
				printReplay(p, report, examples)
			}
			return nil
		},
	}
	cmd.Flags().Var((*timeFlag)(&o.Since), "since", "only from `TIME` on: 30d, 2027-01-31")
	cmd.Flags().StringVar(&o.Project, "project", "", "only the project that holds `PATH`")
	cmd.Flags().IntVarP(&examples, "limit", "n", 5, "show at most this many calls for each rule")
	jsonFlag(cmd, &asJSON)
	return cmd
}

// findTranscripts searches the paths that are given, or else where the agents keep theirs.
func findTranscripts(cmd *cobra.Command, paths []string, since time.Time) ([]transcript.File, error) {
	for _, path := range paths {
		if _, err := os.Stat(path); err != nil {
			return nil, fmt.Errorf("%w; give a transcript, or a folder of them", err)
		}
	}
	if len(paths) == 0 {
		codex := agent.Codex.Folder(settings.User, "")
		paths = []string{
			filepath.Join(settings.UserDir(), "projects"),
			filepath.Join(codex, "sessions"), filepath.Join(codex, "archived_sessions"),
		}
		paths = slices.DeleteFunc(paths, func(path string) bool {
			_, err := os.Stat(path)
			return errors.Is(err, fs.ErrNotExist)
		})
	}
	files, err := transcript.Find(paths, since)
	if err != nil {
		stderr(cmd).Wrap("Skipped: ", term.EscapeLines(err.Error()))
	}
	return files, nil
}

func replayWithProgress(cmd *cobra.Command, files []transcript.File, o replay.Options) replay.Report {
	var total int64
	for _, f := range files {
		total += f.Size
	}
	progress := stderr(cmd).Progress("Replaying " + term.Count(len(files), "transcript"))
	o.Progress = func(read int64) { progress.Set("Replaying: " + term.Bytes(read) + " of " + term.Bytes(total)) }
	report, err := replay.Run(cmd.Context(), files, o)
	progress.Done()
	if err != nil {
		stderr(cmd).Wrap("Skipped: ", term.EscapeLines(err.Error()))
	}
	return report
}

func printReplay(p *term.Printer, r replay.Report, examples int) {
	p.Printf("Of %s in %s, today's rules would have stopped %d.\n",
		term.Count(r.Calls, "call"), term.Count(r.Transcripts, "transcript"), r.Stopped)
	onDisk := 0
	for _, g := range r.Rules {
		p.Printf("\n%s  %s  %s\n",
			paintVerdict(p, g.Verdict.String()), p.Paint(term.Bold, term.Escape(g.Rule)), term.Count(g.Count, "call"))
		var rows [][]string
		rest := g.Count
		for _, e := range g.Examples[:min(len(g.Examples), max(examples, 0))] {
			mark := " "
			if e.OnDisk {
				mark = "*"
			}
			folder := term.Clip(term.Escape(filepath.Base(e.Dir)), 16)
			count := fmt.Sprintf("%s %4d×", mark, e.Count)
			rows = append(rows, []string{count, p.Paint(term.Dim, folder), term.Escape(e.Call)})
			rest -= e.Count
		}
		p.Table(nil, rows)
		if rest > 0 && len(rows) > 0 {
			p.Printf("  and %d more\n", rest)
		}
		onDisk += g.OnDisk
	}
	p.Println()
	if onDisk > 0 {
		p.Wrap("* ", term.Count(onDisk, "verdict")+" depended on files, "+
			"which were judged as they are now and not as they were then.")
	}
	p.Wrap("", "A call that would have lost unsaved work then passes now if that work is gone or committed.")
	if r.Homeless > 0 {
		p.Wrap("", term.Count(r.Homeless, "call")+" ran in folders that no longer exist.")
	}
	printUnread(p, r.Unread)
}

func printUnread(p *term.Printer, u replay.Unread) {
	if u.Lines > 0 {
		p.Wrap("", "Skipped "+term.Count(u.Lines, "damaged line")+".")
	}
	if u.Calls > 0 {
		p.Wrap("", "Skipped "+term.Count(u.Calls, "call")+" with faulty input.")
	}
	if u.Scripts > 0 {
		p.Wrap("", "Skipped "+term.Count(u.Scripts, "script")+" whose calls Codex did not record.")
	}
	if len(u.Files) > 0 {
		p.Wrap("", "Skipped "+term.Count(len(u.Files), "file")+" that neither Claude Code nor Codex wrote, such as "+
			term.Escape(u.Files[0])+".")
	}
}
