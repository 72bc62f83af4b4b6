//go:build e2e

// Bridge runs a command in the sandbox with the test's server on its loopback.
// The sandbox has no network, so the server is reached through a Unix socket.
//
//	bridge ADDRESS SOCKET SIDECAR COMMAND...
//
// SIDECAR, unless empty, is a shell command that is started first and prints a
// line when it is ready. It ends with the sandbox.
package main

import (
	"bufio"
	"io"
	"log"
	"net"
	"os"
	"os/exec"
)

func main() {
	address, socket, sidecar, argv := os.Args[1], os.Args[2], os.Args[3], os.Args[4:]
	listener, err := net.Listen("tcp", address)
	if err != nil {
		log.Fatal(err)
	}
	go forward(listener, socket)
	if sidecar != "" {
		if err := start(sidecar); err != nil {
			log.Fatalf("sidecar %q: %v", sidecar, err)
		}
	}
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		log.Fatal(err)
	}
	os.Exit(cmd.ProcessState.ExitCode())
}

func forward(listener net.Listener, socket string) {
	for {
		client, err := listener.Accept()
		if err != nil {
			log.Fatal(err)
		}
		server, err := net.Dial("unix", socket)
		if err != nil {
			log.Fatal(err)
		}
		go pipe(client, server)
		go pipe(server, client)
	}
}

func pipe(to, from net.Conn) {
	defer to.Close()
	_, _ = io.Copy(to, from) // either side may hang up
}

func start(sidecar string) error {
	cmd := exec.Command("sh", "-c", sidecar)
	cmd.Stderr = os.Stderr
	out, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	_, err = bufio.NewReader(out).ReadString('\n')
	go func() { _, _ = io.Copy(io.Discard, out) }()
	return err
}
