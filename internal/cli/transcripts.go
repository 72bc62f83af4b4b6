package cli

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/snaphook/snaphook/internal/cli/term"
	"github.com/snaphook/snaphook/internal/state/transcript"
)

func transcriptsCommand() *cobra.Command {
	var asJSON bool
	var limit int
	cmd := &cobra.Command{
		Use:   "transcripts [[restore] ID]",
		Short: "List backed-up transcripts, or restore one",
		Long: `Transcripts lists the backups made before compaction and at the end of each
session. Given the ID of a backup or of a session, it puts that transcript back
so that "claude --resume" opens it. The start of an ID is enough.`,
		Example: `  snaphook transcripts
  snaphook transcripts restore 5d41402a`,
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) > 0 && args[0] == "restore" {
				return oneID(args[1:], "snaphook transcripts")
			}
			return cobra.MaximumNArgs(1)(cmd, args)
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			backups, err := transcript.List()
			if err != nil {
				stderr(cmd).Wrap("Skipped: ", term.EscapeLines(err.Error()))
			}
			if len(args) > 0 {
				return restoreTranscript(cmd, backups, args[len(args)-1], asJSON)
			}
			return listTranscripts(stdout(cmd), backups, limit, asJSON)
		},
	}
	cmd.Flags().IntVarP(&limit, "limit", "n", 20, "list at most this many; 0 for all")
	jsonFlag(cmd, &asJSON)
	return cmd
}

func listTranscripts(p *term.Printer, backups []transcript.Backup, limit int, asJSON bool) error {
	type listed struct {
		transcript.Backup
		Prompt string `json:"prompt"`
	}
	var list []listed
	var rows [][]string
	all := redactors{}
	shown := backups
	if limit > 0 {
		shown = backups[:min(len(backups), limit)]
	}
	for _, b := range shown {
		prompt, _ := b.Opening()
		prompt = all.in(b.Project).Excerpt(prompt, 2000)
		prompt = term.Clip(term.Escape(strings.Join(strings.Fields(prompt), " ")), 200)
		list = append(list, listed{b, prompt})
		project := term.Clip(term.Escape(filepath.Base(b.Project)), 16)
		rows = append(rows, []string{b.ID, term.When(b.Time), term.Bytes(b.Size), project, term.Clip(prompt, p.Width-53)})
	}
	switch {
	case asJSON:
		return p.JSON(list)
	case len(list) == 0:
		p.Println("No transcripts yet. One is kept before each compaction and when a session ends.")
		return nil
	}
	p.Table([]string{"ID", "SAVED", "SIZE", "PROJECT", "FIRST PROMPT"}, rows)
	if more := len(backups) - len(list); more > 0 {
		p.Printf("and %d more; --limit 0 lists all\n", more)
	}
	p.Println("\nRestore one with: snaphook transcripts restore ID")
	return nil
}

func restoreTranscript(cmd *cobra.Command, backups []transcript.Backup, id string, asJSON bool) error {
	backups = slices.DeleteFunc(backups, func(b transcript.Backup) bool {
		return id == "" || !strings.HasPrefix(b.ID, id) && !strings.HasPrefix(b.Session, id)
	})
	if len(backups) == 0 {
		return fmt.Errorf("no transcript has the ID %q; list them with snaphook transcripts", id)
	}
	b := backups[0] // the newest of its session
	if slices.ContainsFunc(backups, func(other transcript.Backup) bool { return other.Session != b.Session }) {
		return fmt.Errorf("%q begins the IDs of several transcripts; give more of it", id)
	}
	restored, err := b.Restore(cmd.Context())
	if err != nil {
		return errors.Join(err, errors.New("nothing was changed; see snaphook transcripts for another copy"))
	}
	p := stdout(cmd)
	if asJSON {
		return p.JSON(b)
	}
	if restored {
		p.Println("Restored", term.Escape(b.Path))
	} else {
		p.Println("Already in place:", term.Escape(b.Path))
	}
	if filepath.Base(b.Path) == b.Session+".jsonl" { // as only Claude Code names them
		_, dir := b.Opening()
		p.Printf("Open it with:\n  cd %s && claude --resume %s\n", shellWord(cmp.Or(dir, b.Project)), shellWord(b.Session))
	}
	return nil
}
