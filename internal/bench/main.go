// Bench measures multidim beside its peers, in one run on one machine, and
// prints the ratios. It generates its stores and repositories. It is not a test:
// a missed target is printed, and is no failure. It needs Linux.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

type bench struct {
	binary, docs, work string
}

func main() {
	log.SetFlags(0)
	binary := flag.String("binary", "bin/multidim", "the binary to measure")
	docs := flag.String("docs", "", "a folder of Markdown design documents")
	only := flag.String("only", "", "run only the rows whose name holds this")
	accuracy := flag.String("accuracy", "", "measure this, adoption or related, and not speed")
	clones := flag.String("clones", ".tools/clones", "the folder of the public repositories that accuracy is measured on")
	costOnly := flag.Bool("cost", false, "only print the cost of the command that follows")
	flag.Parse()
	if *costOnly {
		printCost(flag.Args())
		return
	}
	b := &bench{binary: must(filepath.Abs(*binary)), docs: *docs, work: must(os.MkdirTemp("", "multidim-bench-"))}
	defer os.RemoveAll(b.work)
	config := filepath.Join(b.work, "gitconfig")
	write(config, "[user]\nname = Bench\nemail = bench@example.com\n[gc]\nauto = 0\n")
	check(os.Setenv("GIT_CONFIG_GLOBAL", config))
	check(os.Setenv("MULTIDIM_MCP_HOME", filepath.Join(b.work, "personal")))
	switch *accuracy {
	case "adoption":
		b.adoption(*clones)
		return
	case "related":
		b.related(*clones)
		return
	}

	fmt.Println("| Work | multidim | Beside | Ratio | Target |\n| --- | --- | --- | --- | --- |")
	for _, r := range []struct {
		name string
		run  func()
	}{
		{"start", b.start}, {"calls", b.calls}, {"first", b.firstAnswer}, {"learn", b.learn}, {"log", b.log}, {"growth", b.growth},
		{"check", b.check}, {"gate", b.gate}, {"hooks", b.hooks}, {"answers", b.answers}, {"large", b.large}, {"sharing", b.sharing},
		{"recall", b.recall}, {"code", b.code}, {"patterns", b.patterns},
	} {
		if strings.Contains(r.name, *only) {
			r.run()
		}
	}
}

func check(err error) {
	if err != nil {
		log.Panic(err)
	}
}

func must[T any](v T, err error) T {
	check(err)
	return v
}

func write(name, content string) {
	check(os.MkdirAll(filepath.Dir(name), 0o777))
	check(os.WriteFile(name, []byte(content), 0o666))
}

// run runs a program, which may end with 1 for findings.
func run(dir, name string, args ...string) string {
	cmd := exec.Command(name, args...)
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	if err != nil && (name == "git" || cmd.ProcessState.ExitCode() != 1) {
		log.Panicf("%s %v: %v\n%s", name, args, err, out)
	}
	return string(out)
}

// medians runs each job in turn n times, so that all meet the same noise, and returns their median times in milliseconds.
func medians(n int, jobs ...func()) []float64 {
	times := make([][]float64, len(jobs))
	for range n {
		for i, job := range jobs {
			start := time.Now()
			job()
			times[i] = append(times[i], float64(time.Since(start))/float64(time.Millisecond))
		}
	}
	middle := make([]float64, len(jobs))
	for i := range jobs {
		slices.Sort(times[i])
		middle[i] = times[i][n/2]
	}
	return middle
}

// row prints one comparison. A target of 0 is none.
func row(work, unit string, ours float64, peer string, theirs, target float64) {
	verdict := "none"
	if target > 0 {
		verdict = fmt.Sprintf("%.3g: met", target)
		if ours/theirs > target {
			verdict = fmt.Sprintf("%.3g: **missed**", target)
		}
	}
	fmt.Printf("| %s | %.1f %s | %s, %.1f %s | %.2g | %s |\n", work, ours, unit, peer, theirs, unit, ours/theirs, verdict)
}

func skipped(work, why string) { fmt.Printf("| %s | skipped | %s | | |\n", work, why) }
