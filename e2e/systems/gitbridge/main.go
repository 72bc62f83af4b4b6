//go:build e2e

// Gitbridge stands in for Git for Windows under wine. Built for Windows and named
// git.exe, it hands each call over the loopback to its Linux build, which runs the
// real git for as long as the command in its arguments runs.
package main

import (
	"bytes"
	"encoding/gob"
	"io"
	"log"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
)

const addressVariable = "GITBRIDGE"

type request struct {
	Args, Env []string
	Dir       string
	Stdin     []byte
}

type response struct {
	Stdout, Stderr []byte
	Code           int
}

func main() {
	if runtime.GOOS == "windows" {
		os.Exit(forward())
	}
	os.Exit(serve(os.Args[1:]))
}

func must[T any](v T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return v
}

func forward() int {
	conn := must(net.Dial("tcp", os.Getenv(addressVariable)))
	call := request{Args: os.Args[1:], Env: os.Environ(), Dir: must(os.Getwd()), Stdin: must(io.ReadAll(os.Stdin))}
	must(0, gob.NewEncoder(conn).Encode(call))
	var answer response
	must(0, gob.NewDecoder(conn).Decode(&answer))
	_, _ = os.Stdout.Write(answer.Stdout)
	_, _ = os.Stderr.Write(answer.Stderr)
	return answer.Code
}

func serve(command []string) int {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	go func() {
		for {
			go answer(must(listener.Accept()))
		}
	}()
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Env = append(os.Environ(), addressVariable+"="+listener.Addr().String())
	cmd.Stdout = os.Stdout
	cmd.Stderr = os.Stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		log.Fatal(err)
	}
	return cmd.ProcessState.ExitCode()
}

func answer(conn net.Conn) {
	defer conn.Close()
	var call request
	if gob.NewDecoder(conn).Decode(&call) != nil {
		return // the caller was ended
	}
	cmd := exec.Command("git")
	for _, arg := range call.Args {
		cmd.Args = append(cmd.Args, unixPaths(arg))
	}
	cmd.Env = []string{"PATH=" + os.Getenv("PATH")}
	for _, pair := range call.Env {
		if strings.HasPrefix(pair, "GIT_") || strings.HasPrefix(pair, "LC_") || strings.HasPrefix(pair, "HOME=") {
			cmd.Env = append(cmd.Env, unixPaths(pair))
		}
	}
	var stdout, stderr bytes.Buffer
	cmd.Dir = unixPaths(call.Dir)
	cmd.Stdin = bytes.NewReader(call.Stdin)
	cmd.Stdout = &stdout
	cmd.Stderr = &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		stderr.WriteString(err.Error())
	}
	if len(call.Args) > 1 && call.Args[0] == "-C" { // a test's own call, which may have made objects
		// Wine cannot delete a file that is read-only on the Linux side.
		_ = exec.Command("chmod", "-R", "u+w", filepath.Join(unixPaths(call.Args[1]), ".git")).Run()
	}
	_ = gob.NewEncoder(conn).Encode(response{stdout.Bytes(), stderr.Bytes(), cmd.ProcessState.ExitCode()})
}

var windowsPath = regexp.MustCompile(`\b[CcZz]:[\\/].*`)

// unixPaths rewrites a path on one of wine's drives, which ends the text.
func unixPaths(text string) string {
	return windowsPath.ReplaceAllStringFunc(text, func(path string) string {
		rest := strings.ReplaceAll(path[len("C:"):], `\`, "/")
		if strings.EqualFold(path[:1], "z") {
			return rest
		}
		return os.Getenv("WINEPREFIX") + "/drive_c" + rest
	})
}
