package effect

import (
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/effect/intent"
	"github.com/snaphook/snaphook/internal/guard/shell"
	"github.com/snaphook/snaphook/internal/sys/plain"
)

// keepsBackups recognises a program that keeps nothing else, and so does not say what it removes or restores.
func (l *line) keepsBackups() bool {
	const names = "rustic kopia duplicity duplicacy duply pgbackrest barman bup bupstash btrbk pbm plakar timeshift " +
		"snapper tarsnap"
	return plain.Listed(names, l.program) || l.nameHolds("backup restic borg")
}

// rollsBack recognises putting a snapshot or a backup in the place of a machine
// or a database. One that is given a new place to go loses nothing.
func (l *line) rollsBack(act intent.Act) bool {
	const hypervisors = "qm pct lxc incus multipass"
	told := act.Reverts() || act.Verb == "" && l.has("restore")
	if !told || l.hasFlagWith("target dest destination new to into output outdir as list") || l.restoredTo(act) != "" {
		return false
	}
	if next := act.At + 1; next < len(l.names) && l.names[next].Has("list ls get describe show create status logs") {
		return false // there it is a noun
	}
	words := slices.Concat(l.words, l.title)
	if words.Has("from") || !act.Alone && len(act.Object) > 1 { // restore-db-instance-from-snapshot
		return false
	}
	ofDatabase := act.Verb == "restore" && plain.Listed("db database", act.Object.Last())
	return ofDatabase || words.Has("snapshot snapshots snap backup backups checkpoint travel droplet branches") ||
		plain.Listed(hypervisors, l.program) || l.keepsBackups()
}

// restoredTo returns the folder that a backup is restored to, or "" if none is named.
func (l *line) restoredTo(act intent.Act) string {
	for _, a := range slices.Backward(l.arguments) {
		const sources = "r repo repository config include exclude path f file"
		source := plain.Listed(sources, a.key) || strings.Contains(a.Text, "::")
		if !source && (a.Text == "." || shell.IsAbs(a.Text) || plain.HasPrefix(a.Text, "./", "../")) {
			return a.Text
		}
	}
	if operands := l.after(act); l.keepsBackups() && len(operands) == 2 && !strings.Contains(operands[1].Text, "=") {
		return operands[1].Text
	}
	return ""
}
