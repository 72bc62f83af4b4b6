//go:build unix

// Peak runs a program and writes its peak memory, in bytes, to descriptor 3.
//
// Linux starts a child's peak at that of its parent, so the benchmark, which
// holds large inputs, cannot ask directly. This program stays as small as any.
package main

import (
	"os"
	"runtime"
	"strconv"
	"syscall"
)

func main() {
	pid, err := syscall.ForkExec(os.Args[1], os.Args[1:], &syscall.ProcAttr{Env: os.Environ(), Files: []uintptr{0, 1, 2}})
	if err != nil {
		panic(err)
	}
	var status syscall.WaitStatus
	var usage syscall.Rusage
	if _, err := syscall.Wait4(pid, &status, 0, &usage); err != nil {
		panic(err)
	}
	size := int(usage.Maxrss)
	if runtime.GOOS != "darwin" {
		size *= 1024
	}
	if _, err := syscall.Write(3, []byte(strconv.Itoa(size))); err != nil {
		panic(err)
	}
	os.Exit(status.ExitStatus())
}
