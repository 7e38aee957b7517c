package main

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"reflect"
	"slices"
	"time"
)

// A cost is processor time in milliseconds, git's included, and the peak memory of the largest process in MiB.
type cost struct{ cpu, memory float64 }

// medianCost runs multidim five times, each in the folder that dir returns, and wants that exit status.
// Linux counts a parent's memory into its child's peak, so each run starts from a fresh, small copy of this program.
func (b *bench) medianCost(dir func() string, status int, args ...string) cost {
	var cpu, memory []float64
	for range 5 {
		var c cost
		var exit int
		out := run(dir(), must(os.Executable()), append([]string{"-cost", "--", b.binary}, args...)...)
		must(fmt.Sscan(out, &exit, &c.cpu, &c.memory))
		if exit != status {
			log.Panicf("multidim %v: %s", args, out)
		}
		cpu, memory = append(cpu, c.cpu), append(memory, c.memory)
	}
	slices.Sort(cpu)
	slices.Sort(memory)
	return cost{cpu[len(cpu)/2], memory[len(memory)/2]}
}

// printCost runs a command, and prints its exit status, its cost and its output.
func printCost(command []string) {
	cmd := exec.Command(command[0], command[1:]...)
	out, _ := cmd.CombinedOutput()
	state := cmd.ProcessState
	// Maxrss is read by name, since Windows has no such field to compile against.
	memory := float64(reflect.ValueOf(state.SysUsage()).Elem().FieldByName("Maxrss").Int()) / 1024
	fmt.Printf("%d %f %f\n%s", state.ExitCode(), float64(state.UserTime()+state.SystemTime())/float64(time.Millisecond), memory, out)
}
