package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
)

// slowest times the handler on each {"command": ...} in a file, and reports on
// those for which it starts no git.
func slowest(w *world, path string) {
	// This git leaves a mark. The timings that it slows are not used.
	mark := filepath.Join(w.dir, "git-ran")
	shim := fmt.Sprintf("#!/bin/sh\n: > '%s'\nexec '%s' \"$@\"\n", mark, must(exec.LookPath("git")))
	check(os.WriteFile(w.program("git").argv[0], []byte(shim), 0o700))
	claude.begin(w)

	type timing struct {
		command string
		best    float64 // its quickest run, which noise cannot flatter
		ratio   float64
	}
	var timings []timing
	total, empty := 0, w.program("empty")
	file := must(os.Open(path))
	defer file.Close()
	for lines := json.NewDecoder(file); lines.More(); total++ {
		var line struct{ Command string }
		check(lines.Decode(&line))
		_ = os.Remove(mark) // if there is one
		j := claude.before(w, line.Command).wants("")
		var own, base []float64
		for range 3 {
			own, base = append(own, j.run()), append(base, empty.run())
		}
		if _, err := os.Stat(mark); err != nil {
			timings = append(timings, timing{line.Command, slices.Min(own), median(own) / median(base)})
		}
	}
	fmt.Printf("%d commands, of which %d need no git\n", total, len(timings))
	if len(timings) == 0 {
		return
	}
	var ratios []float64
	for _, t := range timings {
		ratios = append(ratios, t.ratio)
	}
	// The slowest are picked by their best run, then timed properly.
	slices.SortFunc(timings, func(a, b timing) int { return cmp.Compare(b.best, a.best) })
	worst := timings[:len(timings)/100+1]
	for i := range worst {
		_, worst[i].ratio = compare(claude.before(w, worst[i].command).wants(""), empty, *budget/5)
	}
	slices.SortFunc(worst, func(a, b timing) int { return cmp.Compare(b.ratio, a.ratio) })
	fmt.Printf("median %.2f×; median of the slowest 1%% %.2f× (limit 3×)\n\n", median(ratios), worst[len(worst)/2].ratio)
	for _, t := range worst[:min(10, len(worst))] {
		fmt.Printf("%5.2f× %6d bytes  %.52q\n", t.ratio, len(t.command), t.command)
	}
}
