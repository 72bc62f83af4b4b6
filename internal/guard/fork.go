package guard

import "github.com/snaphook/snaphook/internal/guard/shell"

// Fork notes a point at which branches part.
func (ev *evaluator) Fork() shell.Fork { return ev.c.world.Fork() }
