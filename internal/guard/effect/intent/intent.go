// Package intent reads what a name says that it does. Programs, MCP tools, web
// APIs and libraries all name an action by a verb and a noun, and differ only in
// spelling: `volumes delete`, delete_volume, volumeDelete, Remove-Volume.
//
// [Split] turns a name into words, and [Read] finds the [Act] in some names.
package intent

import (
	"slices"

	"github.com/snaphook/snaphook/internal/sys/plain"
)

// Act is a verb and what it is applied to.
type Act struct {
	Verb   string // empty if no word is a known verb
	Object Phrase // empty if none is named
	At     int    // which of the names holds the verb
	Alone  bool   // the verb is a name of its own, as a subcommand is

	// Confirmed says that the caller waves a question away, as with --force. A
	// program that would ask believes that something is at stake.
	Confirmed bool
	// Administers says that the program runs a server, whose reset is no game's.
	Administers bool

	before   Phrase // all the words before the verb
	follows  bool   // the object comes after the verb
	detaches bool   // it takes one thing from another, and both stay
}

// Read returns the act in some names, such as a program's subcommands or the
// segments of a URL. The first verb decides: in `create delete-button`, the
// second name is only a name.
func Read(names ...Phrase) Act {
	var act Act
	for i, name := range names {
		at := slices.IndexFunc(name, isVerb)
		if i == 0 && name.index(checking) == 0 || takesName(name, names[i+1:]) {
			at = 0
		}
		if at < 0 || name.buries(at, i == 0) {
			act.before = append(act.before, name...)
			continue
		}
		act.Verb = name[at]
		act.At = i
		act.before = append(act.before, name[:at]...)
		afterInitial := at == 1 && len(name) == 2 && len(name[0]) == 1 // as in jremove
		act.Alone = len(name.thing()) == 1 || afterInitial
		act.detaches = name[at:].Has("from sub")
		act.findObject(names, at)
		return act
	}
	act.Object = act.before
	act.At = len(names)
	if i := slices.IndexFunc(names, Phrase.namesOutput); i >= 0 { // what follows it is whose it is
		act.Object = names[i]
	} else if i := act.before.index("url uri code"); i > 0 && act.before[:i+1].Credential() {
		act.Object = act.before[:i+1]
	} else if credential := act.before.fetched(); credential != nil {
		return Act{Verb: "get", Object: credential, At: len(names)}
	}
	return act
}

// ReadAction returns the act in a name that can only be an action's, as a tool's
// is. Whatever comes before its verb says where it acts: milvus_delete_entities.
func ReadAction(name, choice Phrase) Act {
	act := Read(name, choice)
	const vague = "edit update modify apply call invoke use run" // the choice says how
	if plain.Listed(vague, act.Verb) && Read(choice).Removes() {
		return Read(act.Object, choice)
	}
	for _, words := range [...]Phrase{choice, name} { // the choice may name another tool
		if at := words.index(destroying); act.Verb == "" && at > 0 {
			return Read(words[:at], words[at:])
		}
	}
	return act
}

// takesName reports whether a twofold word is a verb, since what follows it
// destroys only if it is taken for a subcommand: `logs delete-worker`.
func takesName(word Phrase, rest []Phrase) bool {
	if len(word) != 1 || !word.Has(twofold) {
		return false
	}
	at := slices.IndexFunc(rest, func(name Phrase) bool { return slices.ContainsFunc(name, isVerb) })
	if at < 0 {
		return false
	}
	compound := len(rest[at].thing()) > 1
	return compound || at > 0 && word.Has(checking)
}

// buries reports whether a verb that destroys is only a part of a name, as in
// app_drop_test and before-wipe. After other words it needs an object that is
// known, as in jira_delete_issue, unless it ends the first name of all.
func (p Phrase) buries(verb int, first bool) bool {
	before := p[:verb].thing()
	after := p[verb+1:].thing()
	switch {
	case len(before) == 0 || !plain.Listed(destroying, p[verb]):
		return false
	case len(after) > 0:
		return !after.Known()
	}
	return !first && !before.Known()
}

// Common reports whether a word is a verb or a noun that names an action.
func Common(word string) bool { return isVerb(word) || Phrase{word}.Known() }

func isVerb(word string) bool {
	for _, verbs := range [...]string{
		destroying, removing, emptying, retiring, quitting, loading, reverting, showing, minting, telling, working,
	} {
		if plain.Listed(verbs, word) {
			return true
		}
	}
	return false
}

// findObject looks in the verb's own name, and then in those beside it.
func (a *Act) findObject(names []Phrase, verb int) {
	a.Object = names[a.At][verb+1:].thing()
	if len(a.Object) > 0 {
		a.follows = true
		return
	}
	a.Object = names[a.At][:verb].thing()
	if len(a.Object) > 0 {
		return
	}
	beside := func(offset int) Phrase {
		if i := a.At + offset; 0 <= i && i < len(names) {
			return names[i].thing()
		}
		return nil
	}
	a.Object = beside(-1)
	switch {
	case a.Object.Known() || a.Object.Credential():
	case beside(1).Known() || beside(1).Credential():
		a.Object = beside(1)
		a.follows = true
	case beside(-2).Data() && plain.Listed(emptying, a.Verb): // its name comes between: `index products clear`
		a.Object = beside(-2)
	}
}

// Destroys reports whether the act destroys something that is hard to get back.
func (a Act) Destroys() bool {
	switch {
	case a.small():
		return false
	case plain.Listed(destroying, a.Verb):
		return true
	case plain.Listed(removing, a.Verb):
		return a.removes()
	case a.Verb == "close":
		return a.Object.Last() == "account"
	case plain.Listed(quitting, a.Verb):
		return a.Confirmed && among(machineNouns+" vs account cluster volume", a.Object.Last())
	case plain.Listed(retiring, a.Verb) && a.retires():
		return true
	case plain.Listed(emptying, a.Verb):
		return a.empties()
	}
	return false
}

// Plain reports whether the verb destroys whatever it is applied to.
func (a Act) Plain() bool { return plain.Listed(destroying, a.Verb) }

// Removes reports whether the verb destroys, or at least takes away.
func (a Act) Removes() bool { return a.Plain() || plain.Listed(removing, a.Verb) }

// Loads reports whether the verb fills a store with data.
func (a Act) Loads() bool { return plain.Listed(loading, a.Verb) }

// Reverts reports whether the verb goes back to an earlier state.
func (a Act) Reverts() bool { return plain.Listed(reverting, a.Verb) }

// Mentions reports whether what follows the verb is only talked about, as in
// `install git` or `explain rm -rf`.
func (a Act) Mentions() bool {
	return plain.Listed(telling+" "+minting+" "+checking+" "+quitting, a.Verb)
}

func (a Act) small() bool {
	if a.Object.Last() == "message" {
		return !a.before.Has("mail gmail email inbox outlook")
	}
	// Whatever is in a cache is small, unless it is the server that holds it.
	inCache := a.before.Has("cache caches cdn") || a.Object.Has("cache")
	if inCache && !among("cluster instance server group database", a.Object.Last()) {
		return true
	}
	if a.before.Has("registry") && among("module package component plugin", a.Object.Last()) { // others depend on it
		return false
	}
	if a.Object.String() == "config" && a.Verb == "rm" { // one setting
		return true
	}
	part := among("content entry value", a.Object.Last()) && a.Object[:len(a.Object)-1].Small()
	return part || a.Object.Small() || a.Object.Has("merged squashed derived")
}

func (a Act) removes() bool {
	if a.detaches {
		return false
	}
	// A bare `remove` is mostly a package manager's.
	subcommand := a.Alone && (len(a.Object) > 0 || plain.Listed("rm terminate deregister yank", a.Verb))
	return a.Object.Valuable() || subcommand || a.Confirmed || a.Administers
}

func (a Act) retires() bool {
	noun := a.Object.Last()
	switch {
	case a.Verb == "renew": // a token lives longer by it, but a key is replaced
		return among("key", noun)
	case a.Verb == "reset" && noun == "password": // a person chooses another, but a service's is in use
		return slices.ContainsFunc(a.before, func(word string) bool { return !among("user account password", word) })
	case a.Verb == "rotate" && among("backup snapshot", noun):
		return true
	}
	return among(keyNouns, noun)
}

func (a Act) empties() bool {
	switch a.Verb {
	case "rebuild": // mostly said of code and indexes
		return among(machineNouns, a.Object.Last()) || a.before.Has("droplet")
	case "format", "trim", "kill", "uninstall", "reinstall": // mostly said of text, processes and packages
		if a.Verb == "uninstall" && a.Administers && a.Confirmed {
			return true
		}
		return among("disk drive partition volume storage queue stream topic cluster controller rack release chart helm "+
			"vm instance machine", a.Object.Last()) || a.Verb == "reinstall" && among(machineNouns+" site", a.Object.Last())
	case "down": // as a network's link goes too
		return a.Object.Data() || a.Confirmed && a.Alone
	}
	if a.Verb == "recreate" && among("vm vps machine droplet", a.Object.Last()) { // a server may be a container
		return true
	}
	if a.Object.Data() || a.Verb == "empty" && (a.Alone || a.Object.Valuable()) {
		return true
	}
	return (a.Confirmed || a.Administers) && a.Alone && plain.Listed("reset flush clear zap reinit", a.Verb)
}

// Destructive reports whether a name, such as a script's, says that it destroys.
func Destructive(name string) bool { return Read(Split(name)).Destroys() }
