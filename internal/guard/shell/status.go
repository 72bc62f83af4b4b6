package shell

// Status is how a command or a test may end.
type Status uint8

// The statuses.
const (
	Either Status = iota
	Success
	Failure
)

// StatusOf returns the status of a test whose outcome is known.
func StatusOf(ok bool) Status {
	if ok {
		return Success
	}
	return Failure
}

// Not returns the opposite status.
func (status Status) Not() Status {
	if status == Either {
		return Either
	}
	return StatusOf(status == Failure)
}

// And returns the status of two tests that must both hold.
func (status Status) And(other Status) Status { return status.Not().Or(other.Not()).Not() }

// Or returns the status of two tests of which one must hold.
func (status Status) Or(other Status) Status {
	if status == Success || other == Failure {
		return status
	}
	return other
}
