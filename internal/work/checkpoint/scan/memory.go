package scan

import (
	"github.com/snaphook/snaphook/internal/state/record"
	"github.com/snaphook/snaphook/internal/sys/git"
)

// Fields passes the result to or from its memory.
func (r *Result) Fields(c *record.Codec) {
	record.Int(c, &r.controls)
	record.Text(c, &r.Head)
	record.Text(c, &r.Branch)
	record.List(c, &r.Entries, entryFields)
	record.List(c, &r.hidden, entryFields)
	record.List(c, &r.Tips, tipFields)
	record.Values(c, &r.folders)
}

func entryFields(c *record.Codec, e *git.Entry) {
	record.Text(c, &e.Path)
	record.Int(c, &e.Index)
	record.Int(c, &e.Worktree)
	record.Bool(c, &e.Submodule)
	record.Text(c, &e.IndexMode)
	record.Text(c, &e.IndexID)
}

func tipFields(c *record.Codec, tip *git.Tip) {
	record.Text(c, &tip.Ref)
	record.Text(c, &tip.Commit)
}

func (f *folder) Fields(c *record.Codec) {
	record.Text(c, &f.path)
	record.Int(c, &f.stamp)
	record.Bool(c, &f.nested, &f.unseen)
	record.Text(c, &f.names)
	record.Text(c, &f.stamps)
}
