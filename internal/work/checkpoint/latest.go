package checkpoint

import (
	"cmp"
	"context"
	"slices"

	"github.com/snaphook/snaphook/internal/sys/fspath"
	"github.com/snaphook/snaphook/internal/sys/git"
)

// This file decides what a plain undo brings back.

// PlanLatest returns the plans for the latest loss that can be made good: one for
// each root in which a turn lost something. Unsettled are the losses of turns
// that have not stopped.
//
// Between the last turn that lost anything and earlier ones comes what has gone
// since the last checkpoint. If nothing can be restored, the plans say why.
func (h *History) PlanLatest(ctx context.Context, unsettled []*Checkpoint) []*Plan {
	turns := h.lossesByTurn(unsettled)
	preferUsers(slices.Concat(turns...))
	var excuse []*Plan
	for i := range max(len(turns), 1) {
		var plans []*Plan
		if i < len(turns) {
			plans = h.planLosses(ctx, turns[i], i == 0)
		}
		if slices.ContainsFunc(plans, (*Plan).Restores) {
			return plans
		}
		if i > 0 {
			continue
		}
		excuse = plans
		if gone := h.goneSinceLast(ctx); gone != nil {
			return []*Plan{h.Plan(ctx, gone, nil, false)}
		}
	}
	return excuse
}

// planLosses plans for one turn. Only with explain is a loss worth a plan when
// nothing of it can be restored.
func (h *History) planLosses(ctx context.Context, losses []*Checkpoint, explain bool) []*Plan {
	var plans []*Plan
	for _, loss := range losses {
		place := h.placeOf(ctx, loss)
		open := func(f File) bool { return h.store.stillLost(loss, f, place.Root) }
		if !explain && len(loss.Tips) == 0 && !slices.ContainsFunc(loss.Files, open) {
			continue
		}
		h.store.withoutReturned(loss, place.Root)
		if plan := place.Plan(ctx, loss, nil, false); !plan.Empty() {
			plans = append(plans, plan)
		}
	}
	return plans
}

// preferUsers gives a file that several losses list the user's latest text: the
// last version that is not just what an agent had put in the place of another.
func preferUsers(losses []*Checkpoint) {
	versions := map[string][]File{} // by absolute path
	for _, loss := range losses {
		for _, f := range loss.Files {
			versions[loss.Abs(f.Path)] = append(versions[loss.Abs(f.Path)], f)
		}
	}
	for _, loss := range losses {
		for i, f := range loss.Files {
			all := versions[loss.Abs(f.Path)]
			users := slices.DeleteFunc(slices.Clone(all), func(v File) bool {
				return v.Hash == "" || slices.ContainsFunc(all, v.standsInFor)
			})
			if len(users) > 0 && f.Hash != "" && f.StandsAlone() {
				loss.Files[i] = slices.MaxFunc(users, func(a, b File) int { return cmp.Compare(a.ModTime, b.ModTime) })
				loss.Files[i].Instead = f.Instead
			}
		}
	}
}

// standsInFor reports whether f is what agents made of another lost version.
func (f File) standsInFor(other File) bool {
	earlier := other.Hash != f.Hash && other.ModTime <= f.ModTime
	return earlier && (other.Instead.Has(f.Hash) || other.Instead.Has(f.Base))
}

// lossesByTurn returns the unsettled losses and the recorded ones that concern
// this root, newest first, with those of one turn together.
func (h *History) lossesByTurn(unsettled []*Checkpoint) [][]*Checkpoint {
	all, _ := h.store.All()               // what cannot be listed cannot be restored
	pending := map[string][]*Checkpoint{} // by session
	for _, loss := range unsettled {
		pending[Key(loss.Session)] = append(pending[Key(loss.Session)], loss)
	}
	var turns [][]*Checkpoint
	current := map[string]int{} // by session, the turn that is being gathered
	for _, ref := range slices.Backward(all) {
		// An unsettled loss stands where its session last took a checkpoint.
		if own := pending[ref.session]; own != nil {
			delete(pending, ref.session)
			for _, loss := range own {
				loss.Ref = Ref{Time: ref.Time.Add(1), Kind: Lost, tree: Key(loss.Root), session: ref.session}
			}
			current[ref.session] = len(turns)
			turns = append(turns, own)
		}
		if ref.Kind == Prompt {
			delete(current, ref.session)
		}
		if ref.Kind != Lost {
			continue
		}
		loss, err := h.store.Load(ref)
		if err != nil || !h.concerns(loss) {
			continue
		}
		i, begun := current[ref.session]
		if !begun {
			i = len(turns)
			current[ref.session] = i
			turns = append(turns, nil)
		}
		// A turn that stopped twice may have lost a file twice.
		for _, later := range turns[i] {
			if later.Root == loss.Root {
				loss.Files = slices.DeleteFunc(loss.Files, func(f File) bool { return len(later.At(f.Path)) > 0 })
			}
		}
		turns[i] = append(turns[i], loss)
	}
	return turns
}

// concerns reports whether a person in this root means a loss: it was here or
// below, or in a worktree that has been removed, or the session worked here. In a
// folder that has no checkpoints and is no repository, any loss is meant.
func (h *History) concerns(loss *Checkpoint) bool {
	if len(h.Refs) > 0 && h.Refs[0].tree == loss.tree {
		return true
	}
	repo, inGit := git.At(h.Root)
	if !inGit && len(h.Refs) == 0 {
		return true
	}
	if _, stands := git.At(loss.Root); inGit && !stands && loss.GitDir == fspath.Physical(repo.CommonDir) {
		return true
	}
	return loss.Project == h.Root || fspath.Holds(h.Root, loss.Root)
}

// goneSinceLast returns the unsaved work that has vanished or gone back to how it
// was committed since it was last saved, or nil. That is how a person's own slip
// is undone, and how work gets into a fresh clone.
func (h *History) goneSinceLast(ctx context.Context) *Checkpoint {
	last := h.lastState()
	if last == nil {
		return nil
	}
	fresh := last.Root != h.Root || clonedSince(h.Root, last)
	if !fresh && (last.Kind == Call || last.Kind == Write) {
		return nil // what a running turn has lost is for the turn to say
	}
	now := h.look(ctx)
	var made []git.Made
	repo, inGit := git.At(h.Root)
	if inGit && !fresh {
		made = repo.MadeSince(ctx, last.Taken, last.Head)
	}
	elsewhere := map[string]bool{}
	for _, f := range now.Files {
		if was, _ := last.File(f.Path); was.Hash != f.Hash && f.Size > 0 {
			elsewhere[f.Hash] = true
		}
	}

	loss := *last
	loss.Kind = Lost
	loss.Scope = Named
	loss.Files = nil
	loss.Label = ""
	if !fresh {
		loss.Tips = nil
	}
	for _, f := range last.Files {
		isWork := f.StandsAlone() && !f.Merged && !f.Kind.Disposable()
		if !isWork || f.Hash == "" || elsewhere[f.Hash] {
			continue
		}
		committed := slices.ContainsFunc(made, func(m git.Made) bool { return m.Has(f.Path) })
		if !committed && h.store.reverted(now, f) {
			f.Instead = Hashes(h.store.HashAt(now.Abs(f.Path)))
			loss.Files = append(append(loss.Files, f), last.LogsOf(f.Path)...)
		}
	}
	if len(loss.Files) == 0 && (!inGit || len(loss.Tips) == 0 || len(missingTips(ctx, repo, loss.Tips)) == 0) {
		return nil
	}
	loss.sort()
	return &loss
}

// lastState returns the last checkpoint of all unsaved work, with the later
// versions of single files laid over it, and the kind and time of the last.
func (h *History) lastState() *Checkpoint {
	var state *Checkpoint
	var earlier []Ref
	for i, ref := range slices.Backward(h.Refs) {
		if ref.Kind == Lost || ref.Kind == Undo {
			continue
		}
		if c, err := h.store.Load(ref); err == nil && !c.blank() {
			state = c
			earlier = slices.Clone(h.Refs[:i])
			break
		}
	}
	if state != nil {
		slices.Reverse(earlier)
		h.store.fillFrom(state, slices.DeleteFunc(earlier, func(r Ref) bool { return r.Kind == Undo }))
	}
	return state
}

// reverted reports whether a file has vanished or gone back to how it is committed.
func (s *Store) reverted(now *Checkpoint, was File) bool {
	is := s.Probe(now, was)
	if is.State == Deleted {
		return true
	}
	if _, unsaved := now.File(was.Path); unsaved || was.State == Ignored {
		return false
	}
	return now.Scope == Worktree && now.Covers(was.Path) && is.Hash != was.Hash
}
