// Bench times whole snaphook processes, interleaved with an empty Go program,
// and prints medians and peak memory as ratios. Run it with `make bench`.
//
// To add cases, add a file that holds
//
//	var _ = add(benchmark{...}, ...)
//
// Commands in events are text for the handler to judge. None is run.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"time"
)

// benchmark is one row of the report.
type benchmark struct {
	name  string
	limit float64 // the greatest ratio of time allowed; 0 for none
	maxMB float64
	setup func(*world) job
}

var benchmarks []benchmark

// add has a result so that it can be called in a declaration.
func add(more ...benchmark) struct{} { //nolint:unparam // as said
	benchmarks = append(benchmarks, more...)
	return struct{}{}
}

// scaling holds a job of size 10n against the same of size n.
func scaling(name string, n int, setup func(w *world, n int) job) benchmark {
	return benchmark{name: fmt.Sprintf("scale/%s %d to %d", name, n, 10*n), limit: 12, setup: func(w *world) job {
		small, large := setup(w.another(), n), setup(w, 10*n)
		large.against, large.scales, large.tutorial = &small, true, false
		return large
	}}
}

var (
	filter   = flag.String("run", "", "run only the cases whose names match this `regexp`")
	budget   = flag.Duration("time", 500*time.Millisecond, "how long to go on timing each case")
	commands = flag.String("commands", "", "time the commands in this JSON Lines `file` instead")
)

func main() {
	log.SetFlags(0)
	flag.Parse()
	selected, err := regexp.Compile(*filter)
	if err != nil {
		log.Fatal(err)
	}
	if !run(selected) {
		os.Exit(1)
	}
}

// run reports whether every case did what it is meant to time.
func run(selected *regexp.Regexp) (ok bool) {
	root := must(os.MkdirTemp("", "snaphook-bench"))
	defer func() { check(os.RemoveAll(root)) }()
	build("make", "build", "OUT="+root+"/bin")
	build("go", "build", "-o", root+"/bin/", "./bench/empty", "./bench/peak")
	if *commands != "" {
		slowest(newWorld(root), *commands)
		return true
	}

	fmt.Print("time: against an empty Go program; for scale/, a tenth of the input; or as named\n",
		"jq:   the tutorials' bash and jq script on the same event, against the same\n\n")
	row("case", "ms", "time", "limit", "MB", "mem", "jq")
	var over, broken int
	for _, b := range benchmarks {
		if !selected.MatchString(b.name) {
			continue
		}
		switch within, err := b.run(newWorld(root)); {
		case err != nil:
			fmt.Printf("%s: %v\n", b.name, err)
			broken++
		case !within:
			over++
		}
	}
	fmt.Printf("\n%d over a limit (marked !), %d failed to run\n", over, broken)
	return broken == 0
}

// build runs a command that builds programs.
func build(program string, args ...string) {
	cmd := exec.Command(program, args...)
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0")
	cmd.Stderr = os.Stderr
	check(cmd.Run())
}

// run prints the benchmark's row, and reports whether it is within its limits.
func (b benchmark) run(w *world) (within bool, err error) {
	defer w.remove()
	defer func() {
		if failure, ok := recover().(error); ok {
			err = failure
		}
	}()
	j := b.setup(w)
	yardstick := w.program("empty")
	if j.against != nil {
		yardstick = *j.against
	}
	ms, ratio := compare(j, yardstick, *budget)
	size := j.peak()
	growth := size / yardstick.peak()

	slow := b.limit > 0 && ratio > b.limit
	large := b.maxMB > 0 && size > b.maxMB || j.scales && growth > b.limit
	cells := []string{b.name, fmt.Sprintf("%.2f", ms), factor(ratio, slow), "", fmt.Sprintf("%.1f", size), factor(growth, large), ""}
	if b.limit > 0 {
		cells[3] = fmt.Sprintf("%g×", b.limit)
	}
	// The script is timed apart, since whatever runs after it finds the processor's caches cold.
	if _, err := exec.LookPath("jq"); err == nil && j.tutorial {
		_, ratio := compare(w.tutorial(j), yardstick, 0)
		cells[6] = fmt.Sprintf("%.0f×", ratio)
	}
	row(cells...)
	return !slow && !large, nil
}

func factor(ratio float64, over bool) string {
	if over {
		return fmt.Sprintf("!%.2f×", ratio)
	}
	return fmt.Sprintf("%.2f×", ratio)
}

func row(c ...string) {
	fmt.Println(strings.TrimRight(fmt.Sprintf("%-41s%7s%8s%6s%6s%7s%5s", c[0], c[1], c[2], c[3], c[4], c[5], c[6]), " "))
}

// check ends the case in hand, whose row then shows the error.
func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](v T, err error) T {
	check(err)
	return v
}
