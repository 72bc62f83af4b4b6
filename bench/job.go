package main

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"
)

// job is a process to time.
type job struct {
	world  *world
	argv   []string
	stdin  func() []byte // called for each run, outside the time taken
	before func()        // likewise
	then   []job         // run after it, and counted with it

	// A run that fails or prints otherwise would time the wrong thing, and is an error.
	prints string // a part of its output
	silent bool   // at most an empty object

	against  *job // in place of the empty program
	scales   bool // the limit holds for memory too
	tutorial bool // the tutorials' script can take the same input
}

// wants returns the job with a part of the output that it should give.
func (j job) wants(prints string) job {
	j.prints, j.silent = prints, false
	return j
}

// run returns how long the process took, in milliseconds. Its input comes
// through a pipe, as from an agent.
func (j job) run(extra ...*os.File) float64 {
	if j.before != nil {
		j.before()
	}
	var input []byte
	if j.stdin != nil {
		input = j.stdin()
	}
	output := must(os.Create(filepath.Join(j.world.dir, "output")))
	defer output.Close()
	read, write, err := os.Pipe()
	check(err)
	attr := &os.ProcAttr{Dir: j.world.project, Env: j.world.env, Files: append([]*os.File{read, output, output}, extra...)}

	start := time.Now()
	process := must(os.StartProcess(j.argv[0], j.argv, attr))
	check(read.Close())
	_, _ = write.Write(input) // the empty program does not read it
	check(write.Close())
	state := must(process.Wait())
	elapsed := time.Since(start)

	if out := j.world.output(); !state.Success() || !bytes.Contains(out, []byte(j.prints)) || j.silent && len(bytes.Trim(out, "{}\n")) > 0 {
		panic(fmt.Errorf("%s exits %d and prints %.300q; want 0 and %q", filepath.Base(j.argv[0]), state.ExitCode(), out, j.prints))
	}
	total := float64(elapsed) / float64(time.Millisecond)
	for _, next := range j.then {
		total += next.run()
	}
	return total
}

// compare returns the median time of a job, and its ratio to the yardstick's. They
// run in random order, so that the machine's moods and caches treat both alike.
func compare(j, yardstick job, budget time.Duration) (ms, ratio float64) {
	const warmUp, atLeast = 2, 9
	jobs := [...]job{j, yardstick}
	var samples [len(jobs)][]float64
	for round, start := 0, time.Now(); round < warmUp+atLeast || time.Since(start) < budget; round++ {
		for _, i := range rand.Perm(len(jobs)) {
			if ms := jobs[i].run(); round >= warmUp {
				samples[i] = append(samples[i], ms)
			}
		}
	}
	ms = median(samples[0])
	return ms, ms / median(samples[1])
}

func median(samples []float64) float64 {
	slices.Sort(samples)
	return samples[len(samples)/2]
}

// peak returns the median peak memory, in MB, of the process or its largest child.
func (j job) peak() float64 {
	j.argv = slices.Concat(j.world.program("peak").argv, j.argv)
	var samples []float64
	for range 3 {
		report := must(os.Create(filepath.Join(j.world.dir, "peak")))
		j.run(report)
		check(report.Close())
		samples = append(samples, must(strconv.ParseFloat(string(must(os.ReadFile(report.Name()))), 64))/1e6)
	}
	return median(samples)
}
