// Package effect says what programs and tools do: which files they show, write
// and delete, what they send and what else they run. A program is a row in a
// table. The package does no I/O and passes no judgement.
package effect

import (
	"github.com/snaphook/snaphook/internal/guard/effect/task"
	"github.com/snaphook/snaphook/internal/guard/shell"
)

// Kind is what an effect does.
type Kind uint8

// The effects of one call happen in order. Those that make output add to it,
// and a file that is written receives the output so far.
const (
	None   Kind = iota
	Opaque      // runs code whose effects are not known

	Print   // outputs Path's text as it is
	Show    // outputs the content of Path, or of standard input if that is "-"
	List    // outputs the paths that Find selects, and does its actions
	Fetch   // outputs a download
	Reveal  // outputs a stored credential
	DumpEnv // outputs the environment
	Resolve // outputs the real path of Path
	Temp    // makes a temporary file or folder, named Path and more, and outputs that
	Mute    // drops the output so far, which went to a file instead
	Send    // hands the output so far to another machine

	Replace // replaces the whole of Path
	Append  // adds to Path
	Edit    // changes Path in place
	Mkdir   // makes the folder Path
	Link    // makes To a symbolic link to Path
	Copy    // copies Path to To
	Move    // moves Path to To
	Unpack  // lays the archive Path, or its members Words, over the folder To; with no Path, a template
	Patch   // applies the unified diff in Path
	Delete  // removes Path
	Mirror  // removes from To what Path lacks
	Chmod   // changes the mode or owner of Path
	Format  // overwrites Path, which may be a disk

	Exec   // runs Words as a command
	Each   // runs Words on the items of its input, as xargs does
	Task   // runs the task What of Runner, from the file Path if that is set, with the arguments Words
	Script // runs code in Lang: Code, or else the file Path, with the arguments Words

	GitRoot      // outputs the repository's root
	GitList      // outputs the paths that `git ls-files` lists for the arguments Words
	GitInit      // makes a new repository in Path
	Stage        // adds Words to the index
	Unstage      // empties the index, and moves HEAD back if To is set
	Switch       // checks out the branch Path, or a new one
	Hold         // makes a further ref hold the revisions Words
	Commit       // commits the index and Words
	Push         // pushes the refspecs Words to the remote Path; with none, the current branch
	Stash        // stashes Words
	Unstash      // applies a stash
	Unpatch      // applies the patch in Path backwards
	Discard      // drops the changes to the tracked files in Words
	Clean        // deletes the untracked files in Words
	Abort        // gives up the paused merge, rebase or cherry-pick
	DropRef      // deletes the refs Words, or moves one to To
	DropStash    // drops the stash Path, or all
	DropReflog   // expires reflogs
	DropWorktree // removes the worktree Path; with Untracked, changes and all
	ForcePush    // overwrites a remote's history
	DropRemote   // deletes the branches Words on the remote Path

	// These are stopped whatever the project holds.
	DropData       // destroys What in a database; To is its file, if it is one
	ResetData      // resets a framework's database, unless the file Path is there to select another, or To is missing
	DropVolume     // destroys a container's stored data
	DropCloud      // destroys What in a cloud or a service; if only the words of the program Path say so, unless To exists
	Unpublish      // takes back a repository, a release or a package
	DropContainers // removes every container
	KillAll        // ends the processes What, chosen by no more than a name or a user
	Expose         // changes who can see a repository
	Override       // gets round the protection of a branch
	DropCron       // removes the user's scheduled jobs
	Govern         // changes what snaphook lets through
	Rehook         // changes an agent's hook settings
	Undo           // restores a snaphook checkpoint

	Kinds // how many there are
)

// DropsGitWork reports whether k may take work out of a repository or its worktree.
func (k Kind) DropsGitWork() bool { return Discard <= k && k <= DropWorktree }

// Flag qualifies an effect.
type Flag uint32

// The flags.
const (
	Recursive   Flag = 1 << iota // a folder with all that it holds
	NoClobber                    // an existing file stays as it is
	Into                         // To is a folder to put Path in
	Onto                         // To is the new name, even if it is a folder
	Remote                       // it runs on another machine or in a container
	Names                        // Show: of NAME=value lines, only the names come through
	MayRedact                    // Show: so it is if [Redacts] says so of Filter
	Decodes                      // Show: it turns an encoding back into text
	Generated                    // Replace: with a new key, or with nothing
	Lines                        // Each: an item is a line, not a word
	Singly                       // Each: one run for each item
	Index                        // git: the index too; Delete, Move: git does it
	Untracked                    // git: untracked files too
	Ignored                      // git: ignored files too
	Nested                       // Clean: the repositories within it too; Script, DropWorktree: each submodule
	Searches                     // Show: nothing comes through unless Filter selects it, by the patterns Words
	OrRef                        // git: the first of Words may be a revision; with Index, one alone means all paths
	Recoverable                  // Delete, Edit: the content stays in the trash, an archive or git
	Backup                       // Copy, Move, Link: a file in the way is renamed
	Buffered                     // Show: all is read before anything is written
	Applies                      // Unstash: the latest stash is applied and stays
	Overwrites                   // Unpack: it was told to replace what is in the way
	EvenEmpty                    // Each: with no items it runs once
	Throwaway                    // Exec, Remote: in a new container, which has only Mounts mounted
	Squashes                     // Hold: only once the index is committed
	Anew                         // Mkdir: it fails if the folder is there already
)

// Lang is a language that a program runs.
type Lang uint8

// The languages.
const (
	Shebang Lang = iota // whichever the file's first line names
	Shell               // bash or sh
	Zsh
	PowerShell
	Cmd
	Python
	Node
	Ruby
	Perl
	Foreign // one that snaphook does not read

	Postgres
	MySQL
	SQLite
	Mongo
	Redis
)

// Query reports whether code in l goes to a database.
func (l Lang) Query() bool { return l >= Postgres }

// InlineOnly reports whether code in l is read only where a command spells it
// out, and never from a script's file.
func (l Lang) InlineOnly() bool { return Python <= l && l <= Foreign }

// Effect is one thing that a call does. Its [Kind] says which fields count.
type Effect struct {
	Kind   Kind
	Flags  Flag
	Lang   Lang
	Runner task.Runner
	Strip  uint8  // Unpack: the leading folders that are taken off each name
	Dir    string // where it happens, relative to the call's folder
	Path   shell.Word
	To     shell.Word
	Code   shell.Word
	Words  []shell.Word
	Env    []shell.Word // Exec, Task: NAME=value words
	What   string       // names what is destroyed or revealed; for Each, the placeholder

	Picks  func(string) string                     // Show: the lines of a secret that it looks at; nil for all
	Filter func(string) string                     // Show: what becomes of the text; nil keeps it
	Revise func(text string) (old, revised string) // Edit: what part changes, and into what; nil if not known
	Select *Selection                              // which files of a folder count, nil for all; Task: which workspaces, nil for none
	Find   *Find
	Mounts []Mount
}

// Is reports whether e has any of the flags.
func (e *Effect) Is(flags Flag) bool { return e.Flags&flags != 0 }

// Stdin is the Path that stands for standard input.
const Stdin = "-"

var stdin = shell.Word{Text: Stdin}

// when returns flags if on, and otherwise none.
func when(on bool, flags Flag) Flag {
	if on {
		return flags
	}
	return 0
}
