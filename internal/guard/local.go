package guard

import (
	"github.com/snaphook/snaphook/internal/guard/effect"
	"github.com/snaphook/snaphook/internal/guard/shell"
	"github.com/snaphook/snaphook/internal/guard/world"
)

// machine is a world, with the rules that hold in it.
type machine interface {
	world.World
	// start judges a call by its words alone.
	start(c *check, call shell.Call)
	// workIn notes the folder in which an effect happens.
	workIn(c *check, dir string, kind effect.Kind)
	// apply judges an effect that runs no further code.
	apply(c *check, p *process, e *effect.Effect)
	// runUnread judges running code that was downloaded or decoded.
	runUnread(c *check, code shell.Taint)
}

// thisMachine is the one that the agent runs on. Every rule holds on it.
type thisMachine struct{ *world.Local }

func (thisMachine) start(c *check, call shell.Call) { judgeTeamCommand(c, call) }

func (thisMachine) runUnread(c *check, code shell.Taint) { judgeUnreadCode(c, code) }

func (thisMachine) workIn(c *check, dir string, kind effect.Kind) {
	if kind == effect.Opaque || kind == effect.Script || kind.DropsGitWork() {
		c.noteDir(dir)
	}
}

func (m thisMachine) apply(c *check, p *process, e *effect.Effect) {
	switch e.Kind {
	case effect.Opaque:
		c.noteOpaque()
		c.noteArguments(p.Call)
	case effect.Fetch:
		c.note("download", "from the network")
		p.print(shell.Unknown(shell.Taint{Downloaded: true}))
	case effect.Reveal:
		p.print(shell.Unknown(readSecret(c, shell.Origin{Kind: shell.FromVault, Name: e.What})))
	case effect.DumpEnv:
		p.print(p.Env.Dump())
	case effect.Send:
		judgeSend(c, p.out.Stream().Taint)
		p.forgetOutput()
	case effect.Resolve:
		if name := shell.Abs(p.Dir, e.Path.Text); world.Known(name) {
			p.println(m.Real(name))
		}
	case effect.Temp:
		p.println(m.MakeTemp(p.Dir, e.Path.Text, e.Is(effect.Recursive)))
	case effect.Mkdir:
		m.MakeFolder(p.Dir, e.Path.Text)
	case effect.Replace, effect.Append, effect.Edit, effect.Format:
		judgeWrite(c, p.Dir, e, p.out.Stream())
	case effect.Copy, effect.Move, effect.Link:
		judgeTransfer(c, p.Dir, e)
	case effect.Unpack:
		judgeUnpack(c, p, e)
	case effect.Patch:
		for _, edit := range effect.OfDiff(show(c, p.Call, e).Read(shell.Quick).Text) {
			judgeWrite(c, p.Dir, &edit, shell.Stream{})
		}
	case effect.Mirror:
		judgeMirror(c, p.Dir, e)
	case effect.Delete:
		judgeDelete(c, p.Dir, e.Path, e.Flags)
	case effect.Chmod:
		judgeChmod(c, p.Dir, e)
	case effect.Unpatch:
		judgeUnpatch(c, p, e)
	case effect.DropData, effect.ResetData, effect.DropCloud:
		if !harmless(c, p.Dir, e) {
			judgeHazard(c, e)
		}
	default:
		if hazards[e.Kind] != nil {
			judgeHazard(c, e)
		} else {
			judgeGit(c, p, e)
		}
	}
}
