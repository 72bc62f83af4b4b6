package checkpoint

import (
	"context"
	"slices"
	"time"
)

// SaveLoss records what a turn lost, for a plain undo to bring back. The files
// come from the turn's checkpoints. It completes c.
func (s *Store) SaveLoss(ctx context.Context, c *Checkpoint) error {
	lock, err := s.share(ctx)
	if err != nil {
		return err
	}
	defer lock.Close()
	c.Kind = Lost
	c.Scope = Named
	c.Taken = time.Now()
	if last := s.previous(c.Root); last != nil {
		c.GitDir = last.GitDir
	}
	c.sort()
	return s.write(ctx, c)
}

// stillLost reports whether a file of a loss has neither come back under root,
// nor been written anew.
func (s *Store) stillLost(loss *Checkpoint, f File, root string) bool {
	if !f.StandsAlone() {
		return false
	}
	is, exists := Describe(absolute(root, f.Path))
	if !exists {
		return true
	}
	hash := s.HashAt(absolute(root, f.Path))
	switch {
	case hash == f.Hash:
		return false
	case is.Size == 0 || f.Instead.Has(hash):
		return true
	}
	return loss.old && is.ModTime <= loss.Taken.UnixNano()
}

// withoutReturned drops from a loss the files of which later checkpoints have a
// better account: they came back, or were written anew and have gone again.
func (s *Store) withoutReturned(loss *Checkpoint, root string) {
	for _, ref := range s.Since(loss.Root, loss.Ref) {
		if len(loss.Files) == 0 {
			return
		}
		c, err := s.Load(ref)
		if err != nil || c.Kind == Undo || c.Kind == Lost {
			continue
		}
		loss.Files = slices.DeleteFunc(loss.Files, func(f File) bool {
			seen, _ := c.File(f.Path)
			if !f.StandsAlone() || seen.Hash == "" || f.Instead.Has(seen.Hash) {
				return false
			}
			_, exists := Describe(absolute(root, f.Path))
			return seen.Hash == f.Hash || !exists
		})
	}
}

// unrestored returns a loss with only what is still lost and could be brought
// back, or nil if that is nothing.
func (s *Store) unrestored(ref Ref) *Checkpoint {
	loss, err := s.Load(ref)
	if err != nil {
		return nil
	}
	loss.Files = slices.DeleteFunc(loss.Files, func(f File) bool {
		return f.Hash == "" || !s.stillLost(loss, f, loss.Root)
	})
	s.withoutReturned(loss, loss.Root)
	if repo, ok := loss.refsAt(loss.Root); ok && len(loss.Tips) > 0 {
		loss.Tips = missingTips(context.Background(), repo, loss.Tips)
	}
	if len(loss.Files)+len(loss.Tips) == 0 {
		return nil
	}
	return loss
}

// Unrestored returns the losses, of every root, of which something is still lost.
func (s *Store) Unrestored() []*Checkpoint {
	refs, _ := s.All() // what cannot be listed cannot be restored
	var losses []*Checkpoint
	for _, ref := range refs {
		if ref.Kind != Lost {
			continue
		}
		if loss := s.unrestored(ref); loss != nil {
			losses = append(losses, loss)
		}
	}
	return losses
}
