package main

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"time"
)

const (
	module = "github.com/greenproof/greenproof"
	mib    = 1 << 20
)

// bench is what the suites share: a folder, the binary, and the results so far.
type bench struct {
	dir        string
	greenproof string
	runs       int

	measurements []measurement
	targets      []target
}

// measurement is the cost of one whole process.
type measurement struct {
	name      string
	cpu, wall time.Duration
	// peak is the largest resident set in MiB.
	peak float64
}

// build compiles one of the module's commands as a release is, and returns its path.
func (b *bench) build(pkg string) (string, error) {
	binary, err := filepath.Abs(filepath.Join(b.dir, path.Base(pkg)))
	if err != nil {
		return "", err
	}
	if runtime.GOOS == "windows" {
		binary += ".exe"
	}
	cmd := exec.Command("go", "build", "-trimpath", "-ldflags=-s -w", "-o", binary, path.Join(module, pkg))
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0")
	if output, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building %s: %w\n%s", pkg, err, output)
	}
	return binary, nil
}

// input is a generated file.
type input struct {
	path string
	size int64
	// passed is the number of passed tests that a correct reader finds in it.
	passed int
}

// generate writes an input. write returns the number of passed tests.
func (b *bench) generate(name string, write func(out *printer) int) (input, error) {
	fmt.Fprintln(os.Stderr, "writing", name)
	file, err := os.Create(filepath.Join(b.dir, name))
	if err != nil {
		return input{}, err
	}
	out := &printer{w: bufio.NewWriterSize(file, mib)}
	passed := write(out)
	return input{file.Name(), out.size, passed}, errors.Join(out.w.Flush(), file.Close())
}

// printer leaves errors to its writer, which reports the first when it is flushed.
type printer struct {
	w    *bufio.Writer
	size int64
}

func (p *printer) printf(format string, args ...any) {
	n, _ := fmt.Fprintf(p.w, format, args...)
	p.size += int64(n)
}

// read measures greenproof read, which must pass and find every test.
func (b *bench) read(name string, in input) (measurement, error) {
	return b.measure(process{
		name: in.label("greenproof", name), argv: []string{b.greenproof, "read", "--format", "json", in.path},
		want: fmt.Sprintf(`"passed": %d,`, in.passed),
	})
}

func (in input) label(program, name string) string {
	return fmt.Sprintf("%s: %s (%d MiB)", program, name, in.size/mib)
}

// process is a command that must succeed and print want.
type process struct {
	name, want string
	argv, env  []string
	stdin      []byte
	dir        string
}

// measure records a process's median cost.
func (b *bench) measure(p process) (measurement, error) {
	fmt.Fprintln(os.Stderr, "measuring", p.name)
	var cpu, wall []time.Duration
	var peak []float64
	for range b.runs {
		var output, complaints bytes.Buffer
		cmd := exec.Command(p.argv[0], p.argv[1:]...)
		cmd.Dir, cmd.Env, cmd.Stdin = p.dir, append(os.Environ(), p.env...), bytes.NewReader(p.stdin)
		if cmd.Stderr = &complaints; p.want != "" {
			cmd.Stdout = &output
		}
		start := time.Now()
		if err := cmd.Run(); err != nil || !bytes.Contains(output.Bytes(), []byte(p.want)) {
			return measurement{}, errors.Join(fmt.Errorf("%s: expected success and %q, got:\n%.2000s%.2000s", p.name, p.want, &complaints, &output), err)
		}
		wall = append(wall, time.Since(start))
		cpu = append(cpu, cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime())
		peak = append(peak, float64(peakBytes(cmd.ProcessState))/mib)
	}
	m := measurement{p.name, median(cpu), median(wall), median(peak)}
	b.measurements = append(b.measurements, m)
	return m, nil
}

func median[T time.Duration | float64](values []T) T {
	slices.Sort(values)
	return values[len(values)/2]
}
