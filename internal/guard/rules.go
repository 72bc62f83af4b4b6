package guard

// Rule is one built-in reason to stop a call.
//
// Its examples run in a project on a branch "feature", with an edit in
// src/app.js, an untracked notes/ideas.md, an ignored .env, an ignored folder
// "footage" that is too large to hold, a stash, and an unpushed branch "spike".
// The tests hold each rule to them.
type Rule struct {
	ID      string
	Verdict Verdict
	Summary string
	Advice  string
	Stops   []string // commands that it must stop
	Passes  []string // near twins that must pass

	problem string // a clause, with %s for its subject
	onDisk  bool   // it depends on the files as they are now
}

// Rules returns the built-in rules. Each is declared in the file that decides it.
func Rules() []Rule {
	return []Rule{
		deleteVital, deleteOutside, deleteUnsaved, deleteUnheld, deleteUnknown, overwriteUnsaved, chmodVital, writeDisk,
		forcePush, dropRemote, discard, clean, dropCommits, dropStash, dropReflog, dropWorktree,
		remoteDelete, remoteDiscard,
		writeGit, writeSecret, writeMigration, writeSettings, writeStartup,
		showSecret, sendSecret, commitSecret, runDownload, runDecoded,
		dropData, resetData, dropVolume, dropCloud, unpublish, dropContainers, dropCron, killAll, expose, override,
		govern, touchState, undo,
	}
}

// The advice that several rules share.
const (
	saveFirst = "Commit that work first, or name only what should go."
	askUser   = "If this is really meant, ask the user to run it."
)
