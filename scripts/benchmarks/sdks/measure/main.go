// Runs a command, and prints its wall time, CPU time and peak memory in MiB. A child's peak starts
// from its parent's size, so the parent has to be small.
package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"syscall"
	"time"
)

func main() {
	command := exec.Command(os.Args[1], os.Args[2:]...)
	errors, err := os.Create("errors")
	command.Stderr = errors
	started := time.Now()
	if err == nil {
		err = command.Run()
	}
	wall := time.Since(started)
	if err != nil {
		said, _ := os.ReadFile("errors")
		fmt.Fprintf(os.Stderr, "%s: %v\n%s\n", os.Args[1], err, bytes.TrimSpace(said[max(0, len(said)-2000):]))
		os.Exit(1)
	}
	state := command.ProcessState
	cpu := state.UserTime() + state.SystemTime()
	fmt.Println(wall.Seconds(), cpu.Seconds(), float64(state.SysUsage().(*syscall.Rusage).Maxrss)/1024)
}
