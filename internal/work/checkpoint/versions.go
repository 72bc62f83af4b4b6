package checkpoint

import (
	"cmp"
	"context"
	"io/fs"
	"slices"
)

// LastSaved returns the checkpoint from which to restore a file or folder: the
// latest loss that it is still a part of, or else the start of the last turn in
// which it was not as it is now. Failing that it is one that says why it is not
// held, or nil. What an undo has replaced since is not brought back.
func (h *History) LastSaved(ctx context.Context, rel string, staged bool, unsettled []*Checkpoint) *Checkpoint {
	now := h.look(ctx)
	restored := map[string]Hashes{} // by path, what the last undo wrote
	rejected := func(f File) bool { return restored[f.Path] != "" && !restored[f.Path].Has(f.Hash) }
	differs := func(f File) bool {
		if staged {
			f = f.asStaged()
		}
		return f.Hash != "" && f.State != Companion && !rejected(f) && !h.store.Probe(now, f).Same(f)
	}
	if loss := h.lossOf(rel, unsettled); loss != nil && slices.ContainsFunc(loss.At(rel), differs) {
		return loss
	}

	is, _ := now.File(rel)
	modified := !staged && (is.State == Tracked || is.State == Deleted)
	hasOther := func(c *Checkpoint) bool {
		wasClean := c.Scope == Worktree && len(c.At(rel)) == 0 && len(restored) == 0
		return modified && wasClean || slices.ContainsFunc(c.At(rel), differs)
	}
	var found *Checkpoint
	passed := false // the call that an undo has taken back
	for i, ref := range slices.Backward(h.Refs) {
		c, err := h.store.Load(ref)
		if err != nil || c.Kind == Lost {
			continue
		}
		for _, f := range c.At(rel) {
			if f.Instead != "" && restored[f.Path] == "" && !staged {
				restored[f.Path] = f.Instead
				found = cmp.Or(found, c)
			}
			passed = passed || restored[f.Path].Has(f.Hash)
		}
		if slices.ContainsFunc(c.At(rel), differs) || found == nil && hasOther(c) {
			found = h.earliestInTurn(c, h.Refs[:i+1], hasOther)
			break
		}
		if passed && c.Kind == Prompt {
			break
		}
		if _, leftOut := c.leftOut(rel); leftOut {
			found = cmp.Or(found, c)
		}
	}
	if found != nil {
		for i, f := range found.Files {
			if rejected(f) {
				found.Files[i] = h.store.Probe(now, f) // so it stays as it is
			}
		}
	}
	return found
}

// leftOut returns an entry that says why all or some of a path is not held.
func (c *Checkpoint) leftOut(rel string) (File, bool) {
	files := c.At(rel)
	if i := slices.IndexFunc(files, File.leftOut); i >= 0 {
		return files[i], true
	}
	if len(files) > 0 {
		return File{}, false
	}
	return c.folderOver(rel)
}

// lossOf returns the latest loss of which something at or under rel is still lost.
func (h *History) lossOf(rel string, unsettled []*Checkpoint) *Checkpoint {
	for _, loss := range unsettled {
		if loss.Root == h.Root && len(loss.At(rel)) > 0 {
			loss.Kind = Lost
			return loss
		}
	}
	for _, ref := range slices.Backward(h.Refs) {
		if ref.Kind != Lost {
			continue
		}
		loss, err := h.store.Load(ref)
		if err != nil || len(loss.At(rel)) == 0 {
			continue
		}
		h.store.withoutReturned(loss, h.Root)
		if slices.ContainsFunc(loss.At(rel), func(f File) bool { return h.store.stillLost(loss, f, h.Root) }) {
			return loss
		}
		return nil
	}
	return nil
}

// earliestInTurn returns the first checkpoint that wanted selects in the turn of
// c, which is the last of refs. One that a turn did not take stands alone.
func (h *History) earliestInTurn(c *Checkpoint, refs []Ref, wanted func(*Checkpoint) bool) *Checkpoint {
	if c.Kind != Call && c.Kind != Write && c.Kind != Edit {
		return c
	}
	start := h.turnStart(c.Ref)
	turn := slices.DeleteFunc(slices.Clone(refs), func(r Ref) bool {
		return r.session != c.session || r.Time.Before(start.Time) || r.Kind == Lost
	})
	for i, ref := range turn {
		first, err := h.store.Load(ref)
		if err != nil {
			continue
		}
		// A folder's files may have been saved one at a time.
		h.store.fillFrom(first, turn[i+1:])
		if wanted(first) {
			return first
		}
	}
	return c
}

// turnStart returns the prompt that began a checkpoint's turn, in whichever root.
func (h *History) turnStart(of Ref) Ref {
	all, _ := h.store.All() // then the turn is just this checkpoint
	start := of
	for _, ref := range slices.Backward(all) {
		if ref.session != of.session || ref.Time.After(of.Time) {
			continue
		}
		start = ref
		if ref.Kind == Prompt {
			break
		}
	}
	return start
}

// Version is one state of a file, and the last checkpoint that saw it so.
type Version struct {
	File
	In      *Checkpoint
	Current bool // it is what the disk has now
}

// Versions returns the versions of a file that checkpoints saw, newest first. One
// that was not held has the gap that kept it out, its folder's if need be.
func (h *History) Versions(ctx context.Context, rel string) []Version {
	now := h.look(ctx)
	var versions []Version
	for _, ref := range slices.Backward(h.Refs) {
		c, err := h.store.Load(ref)
		if err != nil || c.Kind == Lost {
			continue
		}
		f, listed := c.File(rel)
		if !listed {
			f, listed = c.folderOver(rel + "/x") // rel itself may be that folder
		}
		if !listed || f.State == Deleted {
			continue
		}
		if f.Hash != "" && f.Size > 0 && f.Mode != fs.ModeSymlink && len(h.store.Head(f, 1)) == 0 {
			f.Gap = Pruned
		}
		if n := len(versions); n > 0 && versions[n-1].Same(f) && versions[n-1].Gap == f.Gap {
			continue
		}
		versions = append(versions, Version{File: f, In: c, Current: !f.IsFolder() && h.store.Probe(now, f).Same(f)})
	}
	return versions
}
