package script

import "mvdan.cc/sh/v3/syntax"

// redirect returns the wiring that redirections leave, and the text of a here-document.
func (sh *shell) redirect(redirects []*syntax.Redirect, w wiring) (_ wiring, document *string) {
	for _, r := range redirects {
		target := sh.word(r.Word)
		if target == "/dev/tty" {
			sh.mistake(sh.place(r), OpensTerminal, target)
		}
		if r.Hdoc == nil {
			sh.notePath(r.Word, target)
		}
		switch r.Op {
		case syntax.Hdoc, syntax.DashHdoc:
			w.in = ""
			document = new(sh.document(r))
		case syntax.WordHdoc:
			sh.substitutions(r.Word, w)
			w.in = sh.held(r.Word)
		case syntax.RdrIn, syntax.DplIn:
			if !sh.opensStream(sh.place(r), target, w) && target != "0" {
				w.in = ""
			}
		default:
			sh.opensStream(sh.place(r), target, w)
			w = w.redirected(r, target)
		}
	}
	return w, document
}

func (w wiring) redirected(r *syntax.Redirect, target string) wiring {
	_, isProcess := onlyPart(r.Word).(*syntax.ProcSubst)
	to := nowhere
	switch {
	case r.Op == syntax.DplOut && target == "1", target == "/dev/stdout":
		to = w.out
	case r.Op == syntax.DplOut && target == "2", target == "/dev/stderr":
		to = w.err
	case r.Op == syntax.DplOut && target != "-", isProcess:
		to = either
	}
	switch {
	case r.Op == syntax.RdrAll || r.Op == syntax.AppAll:
		w.out = to
		w.err = to
	case r.N == nil || r.N.Value == "1":
		w.out = to
	case r.N.Value == "2":
		w.err = to
	}
	return w
}

// opensStream notes, and reports, whether a path names a stream that the client gave the hook.
func (r *reader) opensStream(at Place, path string, w wiring) bool {
	opens := false
	switch path {
	case "/dev/stdin", "/dev/fd/0", "/proc/self/fd/0":
		opens = w.in == ownInput
	case "/dev/stdout", "/dev/fd/1":
		opens = w.out != nowhere
	case "/dev/stderr", "/dev/fd/2":
		opens = w.err != nowhere
	}
	if opens {
		r.mistake(at, OpensStream, path)
	}
	return opens
}
