// Manuals writes snaphook's manual pages and shell completions into a folder.
package main

import (
	"compress/gzip"
	"errors"
	"log"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/cobra/doc"

	"github.com/snaphook/snaphook/internal/cli"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: manuals FOLDER")
	}
	man := filepath.Join(os.Args[1], "man")
	completions := filepath.Join(os.Args[1], "completions")
	root := cli.Root()
	root.DisableAutoGenTag = true
	err := errors.Join(
		os.MkdirAll(man, 0o755),
		os.MkdirAll(completions, 0o755),
		root.GenBashCompletionFileV2(filepath.Join(completions, "snaphook.bash"), true),
		root.GenZshCompletionFile(filepath.Join(completions, "_snaphook")),
		root.GenFishCompletionFile(filepath.Join(completions, "snaphook.fish"), true),
		root.GenPowerShellCompletionFileWithDesc(filepath.Join(completions, "snaphook.ps1")),
		writePages(root, man),
	)
	if err != nil {
		log.Fatal(err)
	}
}

// writePages writes a compressed page for cmd and for each command under it.
func writePages(cmd *cobra.Command, dir string) error {
	f, err := os.Create(filepath.Join(dir, strings.ReplaceAll(cmd.CommandPath(), " ", "-")+".1.gz"))
	if err != nil {
		return err
	}
	page := gzip.NewWriter(f)
	header := &doc.GenManHeader{Source: "snaphook", Manual: "Snaphook Manual"}
	err = errors.Join(doc.GenMan(cmd, header, page), page.Close(), f.Close())
	for _, sub := range cmd.Commands() {
		if sub.IsAvailableCommand() {
			err = errors.Join(err, writePages(sub, dir))
		}
	}
	return err
}
