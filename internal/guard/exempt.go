package guard

import (
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/shell"
	"github.com/snaphook/snaphook/internal/guard/world"
)

// markExemptible notes in a finding whether an exception for its command, or for
// its path, would let through just what was found. One that would switch the rule
// off in all but name is never suggested.
func (c *check) markExemptible(f *Finding, path string) {
	sweeping := []string{deleteVital.ID, deleteUnknown.ID, govern.ID, touchState.ID}
	whole := path == "/" || path != "" && (path == c.world.Home() || path == c.world.Project())
	if whole || slices.Contains(sweeping, f.Rule) {
		return
	}
	f.ByPath = path != "" && world.Known(path)
	if len(c.calls) == 0 || f.Command != c.command() {
		return
	}
	args := c.calls[len(c.calls)-1].Args
	size := 0
	for _, w := range args {
		if w.Glob == "" && !w.Known() {
			return
		}
		if w.Glob == "" {
			size += len(typed(w)) + 1
		}
	}
	f.ByCommand = max(size, len(f.Command)) < maxCommand // or it was cut
	if f.Rule == runDownload.ID || f.Rule == runDecoded.ID {
		// A bare `sh` stands for any script that is piped to it.
		namesScript := slices.ContainsFunc(args[1:], func(w shell.Word) bool { return strings.ContainsAny(w.Text, "/.") })
		f.ByCommand = f.ByCommand && namesScript
	}
}
