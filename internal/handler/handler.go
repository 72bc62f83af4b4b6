// Package handler is the snaphook-handler program: it decodes one event, runs
// the built-in hooks on it and encodes their answer.
package handler

// Main handles the event on stdin and returns the exit code.
func Main() int { return 0 }
