package shell

// Control is the one model of branches, loops and jumps, for every language that
// the guard reads. An interpreter hands it each part of a statement as a [Step],
// and Control decides in which states that part runs, and which parts are
// alternatives to each other.
type Control[S State[S]] struct {
	Host Host

	jumped  [jumps]Flow[S] // the states that are on their way to a [Control.Catch]
	repeats int            // see maxRepeats
}

// Step evaluates a part of a script from each of the given states.
type Step[S State[S]] func(from []S) Flow[S]

// maxRepeats is how many times statements are evaluated again for the sake of
// telling branches apart. Functions within loops multiply that work.
const maxRepeats = 2000

// Next returns the states in which the statement after f runs: one for each
// folder, once keeping them apart has cost too much.
func (c *Control[S]) Next(f Flow[S]) []S {
	all := f.All()
	if len(all) < 2 {
		return all
	}
	c.repeats += len(all) - 1
	if c.repeats < maxRepeats {
		return all
	}
	var merged []S
	for _, s := range all {
		merged = absorb(merged, s)
	}
	return merged
}

// And evaluates left && right.
func (c *Control[S]) And(from []S, left, right Step[S]) Flow[S] {
	first := left(from)
	return right(first.OK).Or(Flow[S]{Failed: first.Failed})
}

// Or evaluates left || right. The right runs only after the left has failed, so
// it cannot count on what the left would have done.
func (c *Control[S]) Or(from []S, left, right Step[S]) Flow[S] {
	var first, second Flow[S]
	c.Host.Branches(
		func() { first = left(from) },
		func() { second = right(first.Failed) },
	)
	return second.Or(Flow[S]{OK: first.OK})
}

// Clause is one arm of an if, a case or a switch.
type Clause[S State[S]] struct {
	Test Step[S] // nil for an else
	Body Step[S]
}

// If evaluates the body of the first clause whose test succeeds.
func (c *Control[S]) If(from []S, clauses ...Clause[S]) Flow[S] {
	if len(clauses) == 0 || len(from) == 0 {
		return Flow[S]{OK: from}
	}
	clause := clauses[0]
	if clause.Test == nil {
		return clause.Body(from)
	}
	tested := clause.Test(from)
	var taken, others Flow[S]
	c.Host.Branches(
		func() { taken = clause.Body(tested.OK) },
		func() { others = c.If(tested.Failed, clauses[1:]...) },
	)
	return taken.Or(others)
}

// Try evaluates a body and, as its alternative, the handler of its errors. Any
// statement may throw, so the handler also starts from where the body started.
func (c *Control[S]) Try(from []S, body, handler Step[S]) Flow[S] {
	var ended, thrown, handled Flow[S]
	c.Host.Branches(
		func() { ended, thrown = c.Catch(Throw, from, body) },
		func() { handled = handler(union(from, thrown.All())) },
	)
	return ended.Or(handled)
}

// Finally evaluates a body, and then a clean-up that runs however the body ends.
func (c *Control[S]) Finally(from []S, body, cleanUp Step[S]) Flow[S] {
	outer := c.jumped
	c.jumped = [jumps]Flow[S]{}
	ended := body(from)
	inner := c.jumped
	c.jumped = outer
	for jump, f := range inner {
		c.Jump(Jump(jump), cleanUp(f.All()))
	}
	return cleanUp(ended.All())
}

// Loop evaluates a body for as long as its test lets states in. The test is given
// the number of the round, and the states in which it fails leave the loop.
func (c *Control[S]) Loop(from []S, test func(round int, from []S) Flow[S], body Step[S]) Flow[S] {
	ended, broken := c.Catch(Break, from, func(from []S) Flow[S] {
		var left []S
		for round := 0; len(from) > 0; round++ {
			tested := test(round, from)
			left = union(left, tested.Failed)
			ran, continued := c.Catch(Continue, tested.OK, body)
			from = union(ran.All(), continued.All())
		}
		return Flow[S]{OK: left}
	})
	done := union(ended.OK, broken.All())
	return Flow[S]{OK: done, Failed: done}
}

// Jump is a way to leave a part of a script early.
type Jump uint8

// The jumps.
const (
	Exit Jump = iota
	Return
	Break
	Continue
	Throw
	jumps
)

// Jump sends f to the nearest [Control.Catch] of its kind, so nothing comes next.
func (c *Control[S]) Jump(jump Jump, f Flow[S]) Flow[S] {
	c.jumped[jump] = c.jumped[jump].Or(f)
	return Flow[S]{}
}

// Catch evaluates a body, and returns how it ends and how it jumps out.
func (c *Control[S]) Catch(jump Jump, from []S, body Step[S]) (ended, jumped Flow[S]) {
	defer restore(&c.jumped[jump], Flow[S]{})()
	ended = body(from)
	return ended, c.jumped[jump]
}

// Until evaluates a body that a jump ends, as return ends a function.
func (c *Control[S]) Until(jump Jump, from []S, body Step[S]) Flow[S] {
	ended, jumped := c.Catch(jump, from, body)
	return ended.Or(jumped)
}

// Process evaluates a body that no jump leaves, such as a subshell or a script.
func (c *Control[S]) Process(from []S, body Step[S]) Flow[S] {
	defer restore(&c.jumped, [jumps]Flow[S]{})()
	ended := body(from)
	return ended.Or(c.jumped[Exit]).Or(c.jumped[Return]).Or(c.jumped[Throw])
}
