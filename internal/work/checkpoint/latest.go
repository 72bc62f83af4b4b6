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
			if i == 0 && slices.Contains(unsettled, turns[0][0]) {
				return h.withRestOfSlip(ctx, plans)
			}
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

// withRestOfSlip adds all else that has gone to the plans for a turn that was cut
// off in a call. The user's own slip since cannot be told from that call's doing,
// and takes the agent's files too, which are no part of a loss.
func (h *History) withRestOfSlip(ctx context.Context, plans []*Plan) []*Plan {
	if len(h.Refs) == 0 || h.Refs[len(h.Refs)-1].Kind != Call {
		return plans
	}
	gone := h.goneSinceLast(ctx)
	if gone == nil {
		return plans
	}
	gone.Files = slices.DeleteFunc(gone.Files, func(f File) bool {
		return slices.ContainsFunc(plans, func(p *Plan) bool { return p.Root == h.Root && p.Knows(f.Path) })
	})
	if len(gone.Files) == 0 {
		return plans
	}
	return append(plans, h.Plan(ctx, gone, nil, false))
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
